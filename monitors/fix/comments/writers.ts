import type { ReviewComment } from "../contracts.ts";
import type { Loop } from "../loop.ts";

/** The comments that may reach the agent: those of people with write access. */
export async function byWriters({ config, log }: Loop, comments: readonly ReviewComment[]): Promise<ReviewComment[]> {
  const human = comments.filter(({ bot }) => !bot);
  const writers = new Set<string>();
  for (const author of new Set(human.map((comment) => comment.author))) {
    if (await config.git.canWrite(author)) writers.add(author);
    else log(`ignoring ${author}, who has no write access`);
  }
  return human.filter(({ author }) => writers.has(author));
}

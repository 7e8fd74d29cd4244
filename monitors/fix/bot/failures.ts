import * as z from "zod/mini";
import { type Bot, escalate, stateFile } from "../../../src/monitor-api.ts";
import type { Polled } from "./poll.ts";

/** With no `loop`, it is the file as a whole that fails. With `pr`, it is the work on that one's comments. */
const failure = z.object({ loop: z.optional(z.string()), pr: z.optional(z.number()), status: z.string() });
type Failure = z.output<typeof failure>;

/** The failures that the operator has heard of. */
const told = stateFile("fix.json", z.array(failure), [], { memoryFallback: true });

/** Tells the operator, in one message, of the failures that began and of those that ended. */
export async function tellFailures(bot: Bot, results: Polled[], crash: string | undefined): Promise<void> {
  const failing: (Failure & { summary: string })[] = results
    .filter(({ status }) => status === "error" || status === "fix-failed")
    .map(({ loop, pr, status, summary }) => ({ loop, pr: pr?.number, status, summary }));
  if (crash) failing.push({ status: "error", summary: crash });

  const before = told.read(bot);
  const begun = failing.filter((each) => !before.some(sameAs(each)));
  const ended = crash ? [] : before.filter((each) => !failing.some(sameAs(each)) && wasTried(each, results));
  const news = [
    ...begun.map((each) => `${subject(each)} is failing: ${each.summary}`),
    ...ended.map(
      (each) => `${subject(each)} no longer ${each.status === "error" ? "ends in an error" : "fails to fix"}.`,
    ),
  ];
  if (news.length > 0) await escalate(bot, news.join("\n"));
  const added = begun.map(({ loop, pr, status }) => ({ loop, pr, status }));
  told.write(bot, [...before.filter((each) => !ended.includes(each)), ...added]);
}

function sameAs(one: Failure): (other: Failure) => boolean {
  return (other) => one.loop === other.loop && one.pr === other.pr && one.status === other.status;
}

/** Work that was skipped, or broke off, does not show that the agent can fix things again. */
function wasTried({ loop, pr, status }: Failure, results: Polled[]): boolean {
  const own = results.filter((result) => result.loop === loop);
  if (own.some((result) => result.status === "error" && (!result.pr || result.pr.number === pr))) return false;
  if (pr === undefined && status === "error") return true;
  return !own.some((result) => result.status === "skipped" && result.pr?.number === pr);
}

function subject({ loop, pr }: Failure): string {
  if (loop === undefined) return "The fix monitor's loop file";
  return pr === undefined ? `The loop ${loop}` : `On pull request #${pr}, the loop ${loop}`;
}

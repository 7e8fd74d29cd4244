// What GitHub's and Gitea's APIs have in common.
import * as z from "zod/mini";
import type { PullRequest, ReviewComment } from "../contracts.ts";
import type { Api } from "./api.ts";

export const NEW_LABEL = { color: "1d76db", description: "Opened by a control loop" };

export const Label = z.object({ id: z.number(), name: z.string() });
const Permission = z.object({ permission: z.string() });

const Side = z.object({ ref: z.string(), repo: z.nullish(z.object({ id: z.number() })) });

export const Pull = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.nullish(z.string()),
  state: z.enum(["open", "closed"]),
  merged_at: z.nullish(z.string()),
  labels: z.nullish(z.array(Label)),
  head: Side,
  base: Side,
});

const Remark = z.object({
  id: z.number(),
  body: z.nullish(z.string()),
  user: z.nullish(z.object({ id: z.number(), login: z.string(), type: z.optional(z.string()) })),
});

export const Comment = z.extend(Remark, { created_at: z.string() });
export const Review = z.extend(Remark, { state: z.string(), submitted_at: z.nullish(z.string()) });

/** A comment of any kind. */
type Said = z.infer<typeof Comment> & { path?: string } & Pick<ReviewComment, "line" | "resolved">;

export function pullRequestOf(pull: z.infer<typeof Pull>): PullRequest {
  return {
    number: pull.number,
    url: pull.html_url,
    title: pull.title,
    body: pull.body ?? "",
    branch: pull.head.ref,
    // GitHub takes "Lint" and "lint" for one label, and a loop's slug is in lower case.
    labels: (pull.labels ?? []).map(({ name }) => name.toLowerCase()),
    state: pull.merged_at ? "merged" : pull.state,
    fork: pull.head.repo?.id !== pull.base.repo?.id,
  };
}

export function carrying(label: string, pulls: z.infer<typeof Pull>[]): PullRequest[] {
  return pulls.map(pullRequestOf).filter(({ labels }) => labels.includes(label.toLowerCase()));
}

/** Oldest first, without those that have no words or whose author's account is gone. */
export function commentsOf(byKind: Record<"comment" | "review" | "line", Said[]>): ReviewComment[] {
  return Object.entries(byKind)
    .flatMap(([kind, said]) => said.map((each) => ({ ...each, kind })))
    .sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at))
    .flatMap(({ kind, id, user, body, path: file, line, resolved }) => {
      if (!user || !body?.trim()) return [];
      // Gitea does not mark bots, but its own accounts, such as that of Actions, have ids below 1.
      const bot = user.type === "Bot" || user.id < 1;
      return { id: `${kind}-${id}`, author: user.login, bot, body, file, line, resolved };
    });
}

export async function hasWriteAccess(api: Api, user: string): Promise<boolean> {
  const reply = await api.find("GET /repos/{owner}/{repo}/collaborators/{user}/permission", { user }, Permission);
  return reply !== undefined && ["write", "admin", "owner"].includes(reply.permission);
}

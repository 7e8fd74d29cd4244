import * as z from "zod/mini";
import type { ReviewComment } from "../contracts.ts";
import type { Api } from "./api.ts";
import { Comment, commentsOf, Review } from "./replies.ts";

const GiteaReview = z.extend(Review, { submitted_at: z.string(), dismissed: z.boolean(), comments_count: z.number() });

const LineComment = z.extend(Comment, {
  pull_request_review_id: z.number(),
  path: z.string(),
  /** The line in the new file, or 0 for a comment on a line that was removed. */
  position: z.number(),
  original_position: z.number(),
  resolver: z.nullish(z.object({})),
});
type LineComment = z.infer<typeof LineComment>;

export async function giteaComments(api: Api, number: number): Promise<ReviewComment[]> {
  const comments = await api.list("GET /repos/{owner}/{repo}/issues/{number}/comments", { number }, Comment);
  const all = await api.list("GET /repos/{owner}/{repo}/pulls/{number}/reviews", { number }, GiteaReview);
  const reviews = all.filter(({ state }) => state !== "PENDING");
  const lines: LineComment[] = [];
  for (const { id } of reviews.filter(({ comments_count }) => comments_count > 0)) {
    const route = "GET /repos/{owner}/{repo}/pulls/{number}/reviews/{id}/comments";
    lines.push(...(await api.call(route, { number, id }, z.array(LineComment))));
  }
  // A thread is a review's comments on one line, and only its first comment names who resolved it.
  const resolved = new Set(lines.filter(({ resolver }) => resolver).map(threadOf));
  return commentsOf({
    comment: comments,
    review: reviews.map((each) => ({ ...each, created_at: each.submitted_at, resolved: each.dismissed })),
    line: lines.map((each) => ({ ...each, line: each.position || undefined, resolved: resolved.has(threadOf(each)) })),
  });
}

function threadOf({ pull_request_review_id, path, position, original_position }: LineComment): string {
  return `${pull_request_review_id} ${position} ${original_position} ${path}`;
}

import * as z from "zod/mini";
import type { ReviewComment } from "../contracts.ts";
import type { Api } from "./api.ts";
import { Comment, commentsOf, Review } from "./replies.ts";

const LineComment = z.extend(Comment, {
  node_id: z.string(),
  path: z.string(),
  line: z.nullish(z.number()),
  in_reply_to_id: z.nullish(z.number()),
  pull_request_review_id: z.nullish(z.number()),
});

const THREADS = `query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { isResolved comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

const Thread = z.object({
  isResolved: z.boolean(),
  comments: z.object({ nodes: z.array(z.object({ id: z.string() })) }),
});
const reviewThreads = z.object({
  nodes: z.array(Thread),
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) }),
});
const Threads = z.union([
  z.object({ errors: z.array(z.object({ message: z.string() })) }),
  z.object({ data: z.object({ repository: z.object({ pullRequest: z.object({ reviewThreads }) }) }) }),
]);

export async function githubComments(api: Api, number: number): Promise<ReviewComment[]> {
  const comments = await api.list("GET /repos/{owner}/{repo}/issues/{number}/comments", { number }, Comment);
  // Read before the reviews, so that the review of each draft comment is in that list.
  const lines = await api.list("GET /repos/{owner}/{repo}/pulls/{number}/comments", { number }, LineComment);
  const reviews = await api.list("GET /repos/{owner}/{repo}/pulls/{number}/reviews", { number }, Review);
  const drafts = new Set(reviews.filter(({ state }) => state === "PENDING").map(({ id }) => id));
  const starts = lines.length > 0 ? await startsOfResolvedThreads(api, number) : [];
  const resolved = new Set(lines.filter(({ node_id }) => starts.includes(node_id)).map(({ id }) => id));
  return commentsOf({
    comment: comments,
    review: reviews.flatMap(({ submitted_at: at, ...each }) =>
      at && !drafts.has(each.id) ? [{ ...each, created_at: at, resolved: each.state === "DISMISSED" }] : [],
    ),
    line: lines
      .filter((each) => !drafts.has(each.pull_request_review_id ?? 0))
      .map((each) => ({
        ...each,
        line: each.line ?? undefined,
        resolved: resolved.has(each.in_reply_to_id ?? each.id),
      })),
  });
}

/** Only GraphQL tells which threads are resolved. Gives the node id of the first comment of each. */
async function startsOfResolvedThreads(api: Api, number: number): Promise<string[]> {
  const { url, repo } = api.address;
  const [owner, name] = repo.split("/");
  // GitHub Enterprise Server has /api/graphql beside /api/v3.
  const baseUrl = url.replace(/\/api\/v3$/, "/api");
  const starts: string[] = [];
  for (let after: string | null = null; ; ) {
    const values: Record<string, unknown> = { baseUrl, query: THREADS, variables: { owner, name, number, after } };
    const reply = await api.call("POST /graphql", values, Threads);
    if ("errors" in reply) {
      throw new Error(`GitHub would not list the review threads of #${number}: ${reply.errors[0]?.message}`);
    }
    const { nodes, pageInfo } = reply.data.repository.pullRequest.reviewThreads;
    starts.push(...nodes.flatMap(({ isResolved, comments }) => (isResolved ? comments.nodes.map(({ id }) => id) : [])));
    if (!pageInfo.hasNextPage) return starts;
    after = pageInfo.endCursor;
  }
}

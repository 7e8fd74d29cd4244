import { setTimeout as sleep } from "node:timers/promises";
import { count, duration, messageOf, oneLine, withFileLock } from "../../../src/monitor-api.ts";
import type { PullRequest, ReviewComment, Workspace } from "../contracts.ts";
import type { Loop, Outcome } from "../loop.ts";
import { referenceTo } from "../run/deliver.ts";
import { runHook, runVerify, setUp } from "../run/hooks.ts";
import { hostFile } from "../run/host-state.ts";
import { amendMarker, isOwn, markerIn } from "../run/marker.ts";
import { withWorkspace } from "../run/workspace.ts";
import { backOff } from "./back-off.ts";
import { briefedAgent, remember, requestIn } from "./memory.ts";
import { trailerFor, trailersIn } from "./trailers.ts";
import { byWriters } from "./writers.ts";

/** Waits for the lock and does not skip, since its holder may have read the comments before the newest came. */
export async function withPrLock<T extends object>(loop: Loop, number: number, job: () => Promise<T>): Promise<T> {
  for (let turn = 0; ; turn++) {
    const result = await withFileLock(hostFile(loop, `pr-${number}.lock`), job);
    if (result) return result;
    if (turn === 0) loop.log(`waiting for another run on #${number}`);
    await sleep(500);
  }
}

/** A `poll` pauses after comments have failed. Someone who asks for them gets a try at once. */
export async function applyComments(loop: Loop, number: number, cause: "asked" | "poll"): Promise<Outcome> {
  const pr = await loop.config.git.getPullRequest(number);
  if (!isOwn(loop, pr)) return { status: "wrong-loop", summary: `#${number} is not one of this loop's pull requests` };
  const outcome = await handle(loop, pr, cause).catch(
    (error: unknown): Outcome => ({ status: "error", summary: `#${number}: ${messageOf(error)}` }),
  );
  return { ...outcome, pr: referenceTo(pr) };
}

async function handle(loop: Loop, pr: PullRequest, cause: "asked" | "poll"): Promise<Outcome> {
  if (pr.state !== "open") return { status: "skipped", summary: `#${pr.number} is ${pr.state}` };
  const unhandled = await unhandledOn(loop, pr);
  if (unhandled.length === 0) return nothingOn(pr);
  const tries = backOff(loop, pr.number, unhandled);
  if (cause === "poll" && tries.wait > 0) {
    const next = `the next try is in ${duration(tries.wait)}, or now with "apply-comments ${pr.number}"`;
    return { status: "skipped", summary: `${count(unhandled.length, "comment")} on #${pr.number} failed; ${next}` };
  }

  loop.config.git.requireWriting?.();
  tries.count();
  const together = await attempt(loop, pr, unhandled);
  if (!hasFailed(together)) tries.clear();
  return hasFailed(together) && unhandled.length > 1 ? oneByOne(loop, pr, unhandled) : together;
}

/** One comment may ask for the impossible. It stays unhandled, and the others go ahead. */
async function oneByOne(loop: Loop, pr: PullRequest, comments: ReviewComment[]): Promise<Outcome> {
  loop.log("the comments failed together, so each is tried alone");
  const outcomes: Outcome[] = [];
  for (const comment of comments) outcomes.push(await attempt(loop, pr, [comment]));
  const idsOf = (chosen: Outcome[]) => chosen.flatMap((outcome) => outcome.comments ?? []);
  const applied = idsOf(outcomes.filter(({ status }) => status === "comments-applied"));
  const failure = outcomes.find(hasFailed);
  if (applied.length === 0)
    return (
      failure ?? {
        status: "no-changes",
        summary: `the comments on ${pr.url} led to no change`,
        comments: idsOf(outcomes),
      }
    );
  const left = failure
    ? `; ${outcomes.filter(hasFailed).length} failed and will be tried again: ${failure.summary}`
    : "";
  const summary = `applied ${count(applied.length, "comment")} to ${pr.url}${left}`;
  return { status: "comments-applied", summary, comments: idsOf(outcomes) };
}

const hasFailed = ({ status }: Outcome) => status === "fix-failed" || status === "error";
const nothingOn = ({ number }: PullRequest): Outcome => ({
  status: "no-new-comments",
  summary: `#${number} has no new comments`,
});

/** Applies the comments in a fresh clone, and records them as handled unless that fails. */
async function attempt(loop: Loop, pr: PullRequest, unhandled: ReviewComment[]): Promise<Outcome> {
  const outcome = await withWorkspace(loop, pr.branch, async (space) => {
    const pushed = await trailersIn(space.sandbox);
    const comments = unhandled.filter((comment) => !pushed.has(trailerFor(pr.number, comment)));
    return comments.length > 0 ? apply(loop, pr, space, comments) : nothingOn(pr);
  });
  if (hasFailed(outcome)) return outcome;
  const ids = unhandled.map(({ id }) => id);
  try {
    await amendMarker(loop, pr.number, (marker) => ({ ...marker, comments: [...marker.comments, ...ids] }));
  } catch (error) {
    if (outcome.status !== "comments-applied") throw error;
    loop.log(`Warning: the comments are recorded only in the commit: ${messageOf(error)}`);
  }
  return outcome;
}

async function unhandledOn(loop: Loop, pr: PullRequest): Promise<ReviewComment[]> {
  const handled = new Set(markerIn(pr.body, loop.slug).comments);
  const comments = await loop.config.git.listComments(pr.number);
  const pending = comments.filter((comment) => !handled.has(comment.id) && !comment.resolved && requestIn(comment));
  return byWriters(loop, pending);
}

async function apply(loop: Loop, pr: PullRequest, space: Workspace, comments: ReviewComment[]): Promise<Outcome> {
  const { sandbox } = space;
  const amount = count(comments.length, "comment");
  const ids = comments.map(({ id }) => id);
  await setUp(loop, sandbox);
  await space.settle();
  loop.log(`applying ${amount}`);
  try {
    await briefedAgent(loop, sandbox, pr.branch).executeAgent(instructionsFor(comments), { sandbox, log: loop.log });
  } catch (error) {
    return { status: "error", summary: `#${pr.number}: ${messageOf(error)}` };
  }
  await remember(loop, sandbox, comments);

  const changed = async () => (await space.changes()).length > 0;
  const failure = (await changed()) && ((await runHook(loop, "preCommit", sandbox)) ?? (await runVerify(loop, space)));
  if (failure) return { status: "fix-failed", summary: `nothing was pushed to #${pr.number}; ${failure}` };
  if (!(await changed()))
    return { status: "no-changes", summary: `${amount} on ${pr.url} led to no change`, comments: ids };

  const trailers = comments.map((comment) => trailerFor(pr.number, comment)).join("\n");
  await space.publish({ branch: pr.branch, message: `${oneLine(loop.label, 100)}: apply ${amount}\n\n${trailers}` });
  return { status: "comments-applied", summary: `applied ${amount} to ${pr.url}`, comments: ids };
}

function instructionsFor(comments: readonly ReviewComment[]): string {
  const quoted = comments.map((comment) => {
    const { author, file, line } = comment;
    const place = file ? ` on ${file}${line ? `:${line}` : ""}` : "";
    return `${oneLine(author + place)}:\n${requestIn(comment).replace(/^/gm, "> ")}`;
  });
  return [
    "Your working folder has the branch of a pull request. Make the changes that these review comments ask for, and no others. A comment that asks for nothing needs no change. Do not commit or push.",
    ...quoted,
  ].join("\n\n");
}

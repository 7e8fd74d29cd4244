import { randomBytes } from "node:crypto";
import { messageOf } from "../../../src/monitor-api.ts";
import type { PullRequest, Result, Workspace } from "../contracts.ts";
import type { Loop, Outcome } from "../loop.ts";
import { amendHostState, type HostState, readHostState } from "./host-state.ts";
import { branchStem } from "./marker.ts";
import { bodyOf, titleOf } from "./pull-request-text.ts";
import type { Fix } from "./verify.ts";

/** Someone may have deleted the branch, so a loop does not wait on it for ever. */
const MAX_TRIES = 4;

export async function deliver(loop: Loop, space: Workspace, fix: Fix): Promise<Outcome> {
  const day = new Date().toISOString().slice(0, 10).replaceAll("-", "");
  const branch = `${branchStem(loop)}${day}-${randomBytes(3).toString("hex")}`;
  const title = titleOf(loop, fix);
  loop.log(`pushing ${branch}`);
  await space.publish({ branch, message: title });
  return { ...(await open(loop, { branch, title, body: bodyOf(loop, fix), tries: 0 })), signals: fix.picked };
}

/** Opens the pull request for a fix that an earlier run pushed, so that the fix is not made and pushed again. */
export async function resumeDelivery(loop: Loop, opened: readonly PullRequest[]): Promise<Outcome | undefined> {
  const { unopened } = readHostState(loop);
  if (!unopened) return undefined;
  const known = [...opened, ...(await loop.config.git.listPullRequests(loop.slug, "closed"))];
  const pr = known.find(({ branch, fork }) => branch === unopened.branch && !fork);
  if (!pr && unopened.tries < MAX_TRIES) return open(loop, unopened);
  amendHostState(loop, { unopened: undefined });
  return pr?.state === "open" ? announce(pr) : undefined;
}

export function referenceTo({ number, url, title }: PullRequest): Result["pr"] {
  return { number, url, title };
}

async function open(loop: Loop, { tries, ...wanted }: NonNullable<HostState["unopened"]>): Promise<Outcome> {
  amendHostState(loop, { unopened: { ...wanted, tries: tries + 1 } });
  try {
    const pr = await loop.config.git.openPullRequest({ ...wanted, label: loop.slug });
    amendHostState(loop, { unopened: undefined });
    return announce(pr);
  } catch (error) {
    const next = tries + 1 < MAX_TRIES ? "the next run here tries again" : "open it by hand, or delete the branch";
    const summary = `pushed ${wanted.branch}, but could not open its pull request (${next}): ${messageOf(error)}`;
    return { status: "error", summary };
  }
}

function announce(pr: PullRequest): Outcome {
  return { status: "pr-opened", summary: `opened ${pr.url} (${pr.title})`, pr: referenceTo(pr) };
}

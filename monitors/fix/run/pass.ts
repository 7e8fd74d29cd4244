import { count, messageOf, withFileLock } from "../../../src/monitor-api.ts";
import { AgentPrActuator } from "../actuators.ts";
import { briefedAgent, contextOf } from "../comments/memory.ts";
import type { ControlLoopRunResult, PullRequest, Signal, Workspace } from "../contracts.ts";
import type { Loop, LoopDefinition, Outcome } from "../loop.ts";
import { pickers } from "../pickers.ts";
import { deliver, resumeDelivery } from "./deliver.ts";
import { setUp } from "./hooks.ts";
import { hostFile } from "./host-state.ts";
import { senseUnderIgnores } from "./ignores.ts";
import { isOwn, markerIn } from "./marker.ts";
import { isClaimedByOverwatch } from "./overwatch-claims.ts";
import { pickInTurn, sendToBack } from "./queue.ts";
import { brief, describe, sense, unmarked } from "./signals.ts";
import { verify } from "./verify.ts";
import { withWorkspace } from "./workspace.ts";

/** Sense, drop what is claimed, pick, act. The lock spans reading the claims and making one. */
export async function runPass<T>(loop: Loop, parts: LoopDefinition<T>, dryRun: boolean): Promise<Outcome> {
  if (dryRun) return pass(loop, parts, true);
  const outcome = await withFileLock(hostFile(loop, "run.lock"), () => pass(loop, parts, false));
  return outcome ?? skipped("another run of this loop is under way on this host");
}

async function pass<T>(loop: Loop, parts: LoopDefinition<T>, dryRun: boolean): Promise<Outcome> {
  const { git, maxOpenPrCount = Infinity } = loop.config;
  const open = await git.listPullRequests(loop.slug, "open");
  const resumed = dryRun ? undefined : await resumeDelivery(loop, open);
  if (resumed) return resumed;
  if (open.length >= maxOpenPrCount) {
    return skipped(`${count(open.length, "pull request")} open, and maxOpenPrCount is ${maxOpenPrCount}`);
  }

  return withWorkspace(loop, git.branch, async (space) => {
    await setUp(loop, space.sandbox);
    const sensed = await sense(parts.sensor, space.sandbox);
    if (sensed.length === 0) return { status: "clean", summary: "the sensor found nothing" };
    const free = await unclaimed(loop, open, sensed);
    const found = `found ${count(sensed.length, "signal")}, ${sensed.length - free.length} claimed by pull requests`;
    loop.log(found);
    const picked = await pickInTurn(loop, parts.picker ?? pickers.count(1), free);
    if (picked.length === 0) return skipped(free.length > 0 ? `${found}, and picked none` : found);
    for (const signal of picked) loop.log(`picked ${describe(signal)}`);
    if (dryRun) return { ...skipped(`dry run: ${found}; would fix ${brief(picked)}`), signals: picked };

    const outcome = await act(loop, parts, space, { sensed, picked }).catch(
      (error: unknown): Outcome => ({ status: "error", summary: messageOf(error) }),
    );
    return { signals: picked, ...outcome };
  });
}

async function act<T>(
  loop: Loop,
  { sensor, actuator }: LoopDefinition<T>,
  space: Workspace,
  { sensed, picked }: Record<"sensed" | "picked", Signal<T>[]>,
): Promise<Outcome> {
  if (actuator instanceof AgentPrActuator) loop.config.git.requireWriting?.();
  const { sandbox } = space;
  const { slug: label, label: displayLabel, log } = loop;
  const config = { ...loop.config, agent: briefedAgent(loop, sandbox, loop.config.git.branch) };
  const blame = sendToBack(loop, picked, sensed);
  await space.settle();
  const senseAgain = () => senseUnderIgnores(loop, space, sensor);
  const tools = { sandbox, ctx: contextOf({ sandbox, log }), sense: senseAgain, config, log };
  const own = await actuator.act({ ...tools, signals: [...picked], sensed: [...sensed], label, displayLabel });
  if (own) {
    if (typeof own.status !== "string") throw new Error("the actuator must return nothing, or {status, summary}");
    blame(own.status === "fix-failed" || own.status === "error" ? picked : []);
    return { ...own, summary: summaryOf(own) };
  }

  log("verifying");
  const verdict = await verify(loop, space, { sensed, picked, sense: tools.sense });
  blame(verdict.ok ? [] : verdict.blamed);
  if (!verdict.ok) return { status: "fix-failed", summary: `nothing was pushed; ${verdict.reason}` };
  return deliver(loop, space, verdict);
}

function summaryOf({ summary, reason, prUrl, unresolved }: ControlLoopRunResult): string {
  const left = unresolved && `still there: ${brief(unresolved)}`;
  return summary ?? reason ?? prUrl ?? left ?? "the actuator ended the run";
}

async function unclaimed<T>(loop: Loop, open: readonly PullRequest[], sensed: Signal<T>[]): Promise<Signal<T>[]> {
  const closed = loop.config.respectClosed ? await loop.config.git.listPullRequests(loop.slug, "closed") : [];
  const bodies = [...open, ...closed].filter((pr) => pr.state !== "merged" && isOwn(loop, pr)).map(({ body }) => body);
  const marks = bodies.flatMap((body) => markerIn(body, loop.slug).claims);
  const isClaimed = isClaimedByOverwatch(bodies);
  return unmarked(sensed, marks).filter((signal) => !isClaimed(signal));
}

function skipped(summary: string): Outcome {
  return { status: "skipped", summary };
}

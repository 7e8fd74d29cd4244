// What a turn leaves in its transcript and in /proc, and what the product makes of that.

import type { Activity } from "../../../../src/clients/activity.ts";
import type { Facts } from "../../../../src/liveness/facts.ts";
import { lastWork } from "../../../../src/liveness/stalls/commands.ts";
import { judgeProgress, sampleSpan, workBeganAt } from "../../../../src/liveness/stalls/judge.ts";
import { trailOf } from "../../../../src/liveness/stalls/trail.ts";
import type { Steps } from "./clock.ts";
import type { World } from "./world.ts";

/** A tool call whose command prints nothing. A `busy` one uses a core, and an `idle` one only waits. */
export function* runCommand(
  { agent, clock }: World,
  subject: string,
  lasts: number,
  load: "busy" | "idle",
  outcome: Extract<Activity, { type: "result" }>["outcome"] = "done",
): Steps {
  const id = String(agent.transcript.length);
  agent.transcript.push({ type: "call", at: clock.now, id, tool: "Bash", subject, input: subject });
  agent.command = { startedAt: clock.now, load };
  yield lasts;
  agent.command = undefined;
  agent.transcript.push({ type: "result", at: clock.now, id, outcome });
}

/** The counterpart of `stallFacts`. */
export function withProgress({ agent, disk, clock: { now } }: World, facts: Facts): Facts {
  if (workBeganAt(facts) === undefined || agent.state === "gone" || agent.state === "down") return facts;
  const running = (agent.command ? [agent.command] : []).map(({ startedAt, load }) => {
    const cpuTime = load === "busy" ? now - startedAt : 0;
    return { pid: agent.pid, startTicks: startedAt, startedAt, at: now, cpuTime, bytesWritten: 0 };
  });
  disk.samples = {
    commands: lastWork(disk.samples.commands, running, sampleSpan(facts)),
    dialogAt: facts.agent?.state === "dialog" ? now : disk.samples.dialogAt,
  };
  return { ...facts, ...judgeProgress(facts, { trails: [trailOf(agent.transcript)], ...disk.samples }, now) };
}

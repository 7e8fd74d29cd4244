import { type Finding, LOOP } from "../../alerts/finding.ts";
import { describeClosed } from "../../clients/inbox.ts";
import type { AgentState } from "../../runtime/runtime.ts";
import { count } from "../../system/text.ts";
import { duration } from "../../system/time.ts";
import { MAX_RESTARTS, type Timeline, timelineOf } from "../deadlines.ts";
import { type Facts, hasNeverRun } from "../facts.ts";
import { isAgentPresent } from "../sleep.ts";
import { failureFinding } from "../turn-failure.ts";
import { stallFinding } from "./stall-finding.ts";

/** Whether the loop waits on the agent: during a cycle, or once it is overdue. */
export function awaitsAgent({ paused, budgetSpent, lock, overdueAt, outageAt }: Timeline, now: number): boolean {
  return !paused && (lock.state === "held" || (!budgetSpent && now >= Math.min(overdueAt, outageAt)));
}

/** Whether the agent's state could show trouble now. On systemd's clock it is watched in its sleep too. */
export function needsAgentState(facts: Facts, now: number): boolean {
  const timeline = timelineOf(facts, now);
  // What the alert may promise depends on whether a prompt could be sent at the reset.
  if (timeline.failure?.kind === "plan-limit" && !timeline.paused && !timeline.budgetSpent) return true;
  return (
    awaitsAgent(timeline, now) || (facts.settings.loop.clock === "systemd" && !timeline.paused && !facts.agentAlive)
  );
}

/** Whether nothing is asked of the agent, and it is there. That ends a stop as a cycle does, and costs no turn. */
export function sleepsSoundly(facts: Facts, timeline: Timeline, now: number): boolean {
  return timeline.asleep && !facts.stall && !facts.halt && !facts.unwritable && isAgentPresent(facts, now);
}

/** The finding that the loop has stopped, with its likeliest cause. Undefined while the loop runs. */
export function loopFinding(facts: Facts, timeline: Timeline, now: number): Finding | undefined {
  // The loop is meant to stand still then, and the finding of the other host says why.
  if (facts.halt?.cause === "moved") return undefined;
  // The operator has been asked already.
  if (now < timeline.approvalUntil && !facts.unwritable) return undefined;
  const stalled = stallFinding(facts, timeline, now);
  if (stalled) return { key: LOOP, ...stalled };
  if (sleepsSoundly(facts, timeline, now)) return undefined;
  const base = {
    key: LOOP,
    title: facts.last ? "the loop has stopped" : "the loop has never run",
    detail: describe(facts, timeline),
    tried: whatWasTried(facts, timeline, now),
    since: timeline.stoppedAt,
  };
  if (timeline.gaveUp) {
    const detail = `the agent is gone again after ${MAX_RESTARTS} restarts in an hour, and is no longer restarted`;
    const advice = `Find out why it exits, then run: ${facts.command} start`;
    return { ...base, cause: "restart-limit", detail, advice, patience: 0, hopeless: true };
  }
  const retrying = timeline.lock.state === "held" && timeline.lock.lock.work?.state === "live";
  const failed =
    timeline.failure && !retrying && !timeline.budgetSpent ? failureFinding(timeline.failure, facts) : undefined;
  if (failed) return { ...base, ...failed };
  if (!needsAgentState(facts, now)) return undefined;

  const awaited = awaitsAgent(timeline, now);
  const obstacle = awaited ? obstacleOf(facts, timeline, now) : obstacleInSleep(facts);
  // Someone who is at the terminal can see all but a runtime or an agent that has died.
  if (now < timeline.attendedUntil && obstacle?.cause !== "gone" && obstacle?.cause !== "down") return undefined;
  const advised = (cause: Cause) => ({ cause, ...adviceFor(cause, facts, timeline, now) });
  if (now >= timeline.outageAt) return { ...base, ...advised(obstacle?.cause ?? "silent"), patience: 0 };
  if (!obstacle) return undefined;
  // During a cycle or a sleep, the stop is dated from when the obstacle was first seen.
  const since = timeline.lock.state === "held" || !awaited ? undefined : base.since;
  return { ...base, ...advised(obstacle.cause), since, beganAt: obstacle.beganAt, patience: timeline.grace };
}

type Cause =
  | Extract<AgentState, "dialog" | "draft" | "gone" | "down" | "unreachable" | "unknown">
  | "disk"
  | "git"
  | "unanswered"
  | "silent";

interface Obstacle {
  cause: Cause;
  beganAt?: number;
}

/** What would keep the next prompt from the agent. A draft is left alone until there is work. */
function obstacleInSleep({ agent, unwritable }: Facts): Obstacle | undefined {
  if (unwritable) return { cause: "disk" };
  const state = agent?.state;
  return state === "gone" || state === "down" || state === "unreachable" || state === "dialog"
    ? { cause: state }
    : undefined;
}

function obstacleOf(
  facts: Facts,
  { lock, overdueAt, prompts, attendedUntil }: Timeline,
  now: number,
): Obstacle | undefined {
  // An agent that takes messages is as good as idle, whatever its screen shows.
  const state = facts.inbox?.state === "open" ? "idle" : facts.agent?.state;
  if (facts.unwritable) return { cause: "disk" };
  if (state === "dialog" || state === "gone") return { cause: state };
  if (lock.state === "held") return state === "down" && lock.lock.agent !== "alive" ? { cause: state } : undefined;
  // A nudge is about to press Enter, or never did. Either way nobody left a draft.
  if (state === "draft" && facts.agent?.onlyPrompt) return { cause: "unanswered" };
  if (state === "draft" || state === "down" || state === "unreachable" || state === "unknown") return { cause: state };
  if (facts.otherWriter && state !== "working") return { cause: "git" };
  // The turn will begin its cycle or stall, and a stall is mended before it is told.
  if (facts.settings.runtime.recover && state === "working" && facts.progressAt !== undefined) return undefined;
  const [first] = prompts;
  return first && now >= overdueAt
    ? { cause: "unanswered", beganAt: Math.max(first.at, overdueAt, attendedUntil) }
    : undefined;
}

const ADVICE: Record<Cause, string> = {
  dialog: "Open the agent's terminal and answer the dialog.",
  draft: "Open the agent's terminal, and send or clear the text in its input box.",
  gone: "Start the agent:",
  down: "Start the runtime and the agent:",
  unreachable: "Check the runtime's server.",
  unknown: "Open the agent's terminal, and leave the agent at its prompt, in the bot's checkout.",
  disk: "Free some space on that disk, or mount it for writing again.",
  git: "Finish or abort the git operation in the checkout.",
  unanswered: "Open the agent's terminal and see why its prompt ran no cycle.",
  silent: "Open the agent's terminal and see what it is doing.",
};

function adviceFor(cause: Cause, facts: Facts, { grace }: Timeline, now: number): Pick<Finding, "advice" | "healsBy"> {
  if (cause === "unanswered" && facts.agent?.onlyPrompt)
    return { advice: "Open the agent's terminal, and send the prompt if it is still in the input box." };
  if (cause !== "gone" && cause !== "down") return { advice: ADVICE[cause] };
  if (!facts.settings.runtime.restart || facts.agentAlive) return { advice: `${ADVICE[cause]} ${facts.command} start` };
  const doing = hasNeverRun(facts) ? "started" : "restarted";
  return { advice: `Nothing yet. It is being ${doing}, and you will hear if that fails.`, healsBy: now + 8 * grace };
}

function describe(facts: Facts, { lock, prompts, failure }: Timeline): string {
  const { agent, inbox, otherWriter, unwritable, workSince } = facts;
  const clauses = [
    unwritable && `the checkout's disk ${unwritable}`,
    agent?.detail,
    inbox?.state === "closed" && describeClosed(inbox),
    lock.state === "held" && "a cycle is open",
    lock.state === "abandoned" && `the last cycle never ended: ${lock.why}`,
    failure && lock.state === "free" && `the last turn failed: ${failure.said}`,
    otherWriter,
    workSince !== undefined && "work is waiting",
    prompts.length > 0 && "no cycle followed the last prompt",
  ];
  return clauses.filter(Boolean).join("; ") || "no cycle has been logged";
}

function whatWasTried(facts: Facts, { prompts, restarts }: Timeline, now: number): string {
  const lately = (times: readonly number[], noun: string) =>
    times.length > 0 && `${count(times.length, noun)}, the last ${duration(now - Math.max(...times))} ago`;
  const { latest } = facts.restarts;
  const launch = latest && hasNeverRun(facts) && restarts.length === 0 && `a start, ${duration(now - latest.at)} ago`;
  const error = (launch || restarts.length > 0) && latest?.error;
  const tried = [
    launch,
    lately(restarts, "restart"),
    error && `it failed: ${error}`,
    lately(
      prompts.map(({ at }) => at),
      "prompt",
    ),
  ];
  return tried.filter(Boolean).join("; ") || "nothing was typed; only an idle agent outside a cycle is prompted";
}

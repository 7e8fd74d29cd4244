import type { AgentState } from "../runtime/runtime.ts";
import { judgeLock } from "../state/lock.ts";
import { count } from "../system/text.ts";
import { duration } from "../system/time.ts";
import type { Facts } from "./facts.ts";
import { type Finding, LOOP } from "./finding.ts";
import { timelineOf } from "./timeline.ts";

/** The loop's stop, with the best cause in sight, or nothing while it lives. */
export function loopTrouble(facts: Facts, now: number): Finding | undefined {
  const { alive, silent } = timelineOf(facts, now);
  if (now < silent) return undefined;
  const last = facts.unanswered.at(-1);
  const tried = last && `${count(facts.unanswered.length, "prompt")}, the last ${duration(now - last.at)} ago`;
  const title = facts.last ? "the loop has stopped" : "the loop has never run";
  return { key: LOOP, title, since: alive, tried, ...diagnose(facts, now) };
}

const ADVICE: Record<AgentState, string> = {
  idle: "Open the agent's terminal and see why it runs no cycle.",
  working: "Open the agent's terminal, and interrupt it if it is stuck.",
  launching: "Open the agent's terminal and see why it does not finish starting.",
  dialog: "Open the agent's terminal and answer the dialog.",
  draft: "Open the agent's terminal, and send or clear the text in its input box.",
  unknown: "Open the agent's terminal and see what it shows.",
  gone: "Start the agent again in the bot's checkout.",
  down: "Start the runtime, and the agent in it.",
  unreachable: "Check the runtime's server.",
};

function diagnose(
  { agent, lock, otherWriter, settings }: Facts,
  now: number,
): Pick<Finding, "cause" | "detail" | "advice"> {
  const judged = judgeLock(lock, settings, now);
  const cycle = judged.state === "abandoned" ? `the last cycle never ended: ${judged.why}` : lock && "a cycle is open";
  const detail = [agent?.detail, cycle, otherWriter].filter(Boolean).join("; ");
  const state = agent?.state ?? "unknown";
  if (otherWriter && state === "idle") return { cause: "git", detail, advice: "Finish or abort the git operation." };
  return { cause: state, detail, advice: ADVICE[state] };
}

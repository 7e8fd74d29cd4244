import { join } from "node:path";
import { describeClosed } from "../../clients/inbox.ts";
import { CLIENTS } from "../../clients/index.ts";
import { runtimeFor } from "../../runtime/index.ts";
import type { AgentView } from "../../runtime/runtime.ts";
import { DEFAULT_CLIENT } from "../../settings/names.ts";
import { nudgeLog } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { requestRun } from "../../state/flags.ts";
import { isWaiting, updateWakes, type WakeRequest, withDelivery, withRequest } from "../../state/wakes.ts";
import { withFileLock } from "../../system/files/file-lock.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { type Facts, isFirstLaunch } from "../facts.ts";
import { observe, storedFacts } from "../observe.ts";
import { takeStep } from "../recovery/act.ts";
import { withProgress } from "../stalls/observe.ts";
import { decideNudge, type HoldReason, type NudgeDecision } from "./decide.ts";
import { sendLoopMessage } from "./message.ts";
import { lastCompaction, nudges, type Prompt, restarts } from "./records.ts";
import { restartAgent } from "./restart.ts";

/** It is printed as JSON and returned by `emit`, so its keys are fixed. */
export type NudgeResult =
  | { outcome: "held"; reason: HoldReason | "busy"; detail: string; next?: number }
  | { outcome: "prompted" | "unconfirmed"; kind: Prompt["kind"] | "compact"; detail: string }
  | { outcome: "started" | "start-failed" | "restarted" | "restart-failed" | "gave-up"; detail: string }
  | { outcome: "interrupted" | "compacted" | "menu-closed" | "stall-ended" | "stall-remains"; detail: string };

/** A monitor that asks for a wake is not kept waiting by a runtime that hangs. */
const QUICK_LOOK = 1.5 * SECOND;

/** Prompts or restarts the agent, if that is due and safe. */
export async function nudge(bot: Bot, force = false): Promise<NudgeResult> {
  const facts = await observe(bot, (stored) => decideNudge(stored, bot.now(), force).action === "look");
  const nudged = await act(bot, facts, force);
  if (!["started", "restarted", "stall-ended"].includes(nudged.outcome) || bot.readOnly) return nudged;
  const then = await act(bot, await observe(bot, () => true), force);
  // A sleeping agent runs no cycle that would tell the watchdog that it is back.
  if (then.outcome === "held" && then.reason === "asleep") requestRun(bot, "watchdog");
  if (then.outcome === "gave-up") return then;
  return { ...nudged, detail: `${nudged.detail}; ${then.outcome === "prompted" ? "it was prompted" : then.detail}` };
}

/** Stores a wake, and delivers it if that can be done at once. Otherwise the nudge's unit takes it from here. */
export async function wake(bot: Bot, { reason, script }: WakeRequest): Promise<NudgeResult> {
  const request = { reason: withoutSecrets(bot, reason), script };
  const wakes = await updateWakes(bot, (before) => withRequest(before, request, bot.settings, bot.now()));
  if (wakes.limited) requestRun(bot, "watchdog");
  // A restart or a message takes too long for here, and a sandbox may hide the inbox from our caller.
  const runtime = { ...bot.settings.runtime, restart: undefined, recover: false, inbox: false };
  const settings = { ...bot.settings, runtime };
  // A dry run has not stored its wake.
  const adjust = (facts: Facts) => (bot.readOnly ? { ...facts, wakes } : facts);
  const quick = { ...bot, settings };
  const facts = await observe(quick, (stored) => decideNudge(adjust(stored), bot.now()).action === "look", QUICK_LOOK);
  const nudged = await act(quick, adjust(facts));
  if (nudged.outcome !== "prompted") requestRun(bot, "nudge");
  // Work is a new deadline for both jobs, whose next one may be a day away.
  if (facts.workSince !== undefined) requestRun(bot, "nudge", "watchdog");
  return nudged;
}

/** Runs `job` under the lock that lets only one process at a time type into the agent or start it. */
export function withAgentLock<T>(bot: Bot, job: () => Promise<T>, wait = 0): Promise<T | undefined> {
  return withFileLock(join(bot.stateDir, "nudge.running"), job, wait);
}

async function act(bot: Bot, facts: Facts, force = false): Promise<NudgeResult> {
  const decision = decideNudge(facts, bot.now(), force);
  if (decision.action === "hold" || bot.readOnly) return outcomeOf(facts, decision, bot.now());
  const done = await withAgentLock(bot, () => {
    // Another nudge may have acted since the facts were gathered.
    const latest = withProgress(bot, {
      ...storedFacts(bot),
      agent: facts.agent,
      inbox: facts.inbox,
      context: facts.context,
    });
    return carryOut(bot, latest, decideNudge(latest, bot.now(), force), force);
  });
  const next = bot.now() + bot.settings.liveness.grace_minutes * MINUTE;
  return done ?? { outcome: "held", reason: "busy", detail: "another nudge is running", next };
}

async function carryOut(bot: Bot, facts: Facts, decision: NudgeDecision, force: boolean): Promise<NudgeResult> {
  switch (decision.action) {
    case "prompt":
      return decision.byInbox ? message(bot, facts, decision) : prompt(bot, facts, decision);
    case "interrupt": {
      const { state, detail } = await (await runtimeFor(bot)).interrupt();
      if (state === "idle") return outcomeOf(facts, decision, bot.now());
      return { outcome: "held", reason: state, detail, next: bot.now() + 5 * SECOND };
    }
    case "recover": {
      const error = await takeStep(bot, facts, decision.stall, decision.step);
      if (error) return { outcome: "stall-remains", detail: `${decision.detail}; but ${error}` };
      return outcomeOf(facts, decision, bot.now());
    }
    case "close-menu":
      return closeLimitMenu(bot, facts, force);
    case "compact":
      return compact(bot, facts, decision.detail);
    case "restart": {
      const started = await restartAgent(bot, facts, "automatic");
      const first = isFirstLaunch(facts);
      const failed = first ? "start-failed" : "restart-failed";
      if (started.outcome === "failed") return { outcome: failed, detail: started.detail };
      if (started.agent.state === "gone") return { outcome: failed, detail: started.agent.detail };
      return { outcome: first ? "started" : "restarted", detail: `${decision.detail}; now ${started.agent.detail}` };
    }
    case "give-up":
      restarts.write(bot, { ...facts.restarts, gaveUp: bot.now() });
      requestRun(bot, "watchdog");
      return outcomeOf(facts, decision, bot.now());
    default:
      return outcomeOf(facts, decision, bot.now());
  }
}

type Prompting = Extract<NudgeDecision, { action: "prompt" }>;

async function prompt(bot: Bot, facts: Facts, { kind, detail }: Prompting): Promise<NudgeResult> {
  const at = bot.now();
  const sent = await (await runtimeFor(bot)).prompt(bot.settings.loop.prompt);
  if (sent.outcome === "refused") return refusedBy(bot, sent.agent);
  const confirmed = sent.outcome === "started";
  await recordPrompt(bot, facts, { at, kind, cycle: facts.cycles, confirmed });
  return confirmed ? { outcome: "prompted", kind, detail } : { outcome: "unconfirmed", kind, detail: sent.detail };
}

async function message(bot: Bot, facts: Facts, { kind, detail }: Prompting): Promise<NudgeResult> {
  const at = bot.now();
  const sent = await sendLoopMessage(bot, facts);
  if (sent.outcome === "unsent") return refusedBy(bot, { state: "unknown", detail: describeClosed(sent) });
  if (sent.outcome === "lost") return { outcome: "unconfirmed", kind, detail: sent.why };
  await recordPrompt(bot, facts, { at, kind, cycle: facts.cycles, confirmed: true, byInbox: true });
  return { outcome: "prompted", kind, detail };
}

async function recordPrompt(bot: Bot, facts: Facts, sent: Prompt): Promise<void> {
  const { at, kind, confirmed } = sent;
  nudges.write(bot, [...facts.unanswered.slice(-19), sent]);
  nudgeLog.add(bot, { at, kind });
  if (confirmed && (kind === "wake" || isWaiting(facts.wakes)))
    await updateWakes(bot, (wakes) => withDelivery(wakes, facts.wakes.asked, kind, at));
}

/** Goes straight on to the prompt if the limit has already reset, or with `force`. */
async function closeLimitMenu(bot: Bot, facts: Facts, force: boolean): Promise<NudgeResult> {
  const agent = await (await runtimeFor(bot)).closeLimitMenu();
  if (agent.state !== "idle") return refusedBy(bot, agent);
  const after = { ...facts, agent };
  const then = await carryOut(bot, after, decideNudge(after, bot.now(), force), force);
  return { ...then, detail: `the limit's menu is closed; ${then.detail}` };
}

/** It is no prompt, so nothing waits for a cycle to answer it. */
async function compact(bot: Bot, facts: Facts, detail: string): Promise<NudgeResult> {
  const { compactCommand } = CLIENTS[facts.session?.transcript?.client ?? DEFAULT_CLIENT];
  const sent = await (await runtimeFor(bot)).prompt(compactCommand);
  if (sent.outcome === "refused") return refusedBy(bot, sent.agent);
  lastCompaction.write(bot, { at: bot.now(), cycle: facts.cycles });
  if (sent.outcome === "unconfirmed") return { ...sent, kind: "compact" };
  return { outcome: "compacted", detail };
}

function refusedBy(bot: Bot, { state, detail }: AgentView): NudgeResult {
  const next = bot.now() + bot.settings.liveness.grace_minutes * MINUTE;
  return { outcome: "held", reason: state === "idle" ? "unknown" : state, detail, next };
}

function outcomeOf(facts: Facts, decision: NudgeDecision, now: number): NudgeResult {
  switch (decision.action) {
    case "hold":
      return { outcome: "held", reason: decision.reason, detail: decision.detail, next: decision.nextAt };
    case "look":
      return {
        outcome: "held",
        reason: "unknown",
        detail: "the loop changed while it was being looked at",
        next: now,
      };
    case "prompt":
      return { outcome: "prompted", kind: decision.kind, detail: decision.detail };
    case "restart":
      return { outcome: isFirstLaunch(facts) ? "started" : "restarted", detail: decision.detail };
    case "give-up":
      return { outcome: "gave-up", detail: decision.detail };
    case "interrupt":
      return { outcome: "interrupted", detail: decision.detail };
    case "recover":
      return { outcome: "stall-ended", detail: decision.detail };
    case "close-menu":
      return { outcome: "menu-closed", detail: decision.detail };
    case "compact":
      return { outcome: "compacted", detail: decision.detail };
  }
}

import { hostname } from "node:os";
import { tallyBudget } from "../agent/budget/tally.ts";
import { catchUp } from "../agent/hooks/session.ts";
import { currentUsage } from "../agent/usage/usage.ts";
import { stateBranch } from "../ledger/branch/live.ts";
import { halt } from "../ledger/branch/records.ts";
import { previewRecord } from "../ledger/branch/restore.ts";
import { endsOutage, findCycle, findRecord, isOnAgentClock, isUncommitted } from "../ledger/cycle-log/records.ts";
import { runtimeFor } from "../runtime/index.ts";
import { approvalsFile, isWaiting } from "../state/approvals.ts";
import { type Bot, settingsCopyPath } from "../state/bot/open.ts";
import { budgetFile } from "../state/budget.ts";
import { clockOf } from "../state/clock.ts";
import { noticeTimeJump } from "../state/host.ts";
import { deposits } from "../state/inbox.ts";
import { installation } from "../state/installation.ts";
import { readItems } from "../state/items.ts";
import { readLock } from "../state/lock.ts";
import { latestPause } from "../state/pause.ts";
import { actualDueAt, progress } from "../state/progress.ts";
import { recoverySteps } from "../state/recovery.ts";
import { hasAgent, loopSession } from "../state/sessions.ts";
import { readWakes, type Wakes } from "../state/wakes.ts";
import { statIfPresent } from "../system/files/files.ts";
import { whyUnwritable } from "../system/files/memory-fallback.ts";
import { otherWriter } from "../system/git/checkout.ts";
import { commandLine } from "../system/launcher/command-line.ts";
import { processState } from "../system/process/identity.ts";
import { observeInbox } from "./agent-inbox.ts";
import type { Facts } from "./facts.ts";
import { lastCompaction, nudges, restarts } from "./nudge/records.ts";
import { withProgress } from "./stalls/observe.ts";
import { firstWatch } from "./watchdog/records.ts";

/** Gathers the facts, with a look at the agent if `needsAgent` asks for one. */
export async function observe(bot: Bot, needsAgent: (facts: Facts) => boolean, lookLimit?: number): Promise<Facts> {
  await previewRecord(bot);
  await catchUp(bot);
  const spending = await spendingFacts(bot);
  const facts = withProgress(bot, { ...storedFacts(bot), ...spending });
  // What seems a stall may be a dialog.
  if (!facts.stall && !needsAgent(facts)) return facts;
  const agent = await (await runtimeFor(bot, lookLimit)).look();
  const inbox = await observeInbox(bot, agent);
  const unwritable = bot.readOnly ? undefined : whyUnwritable(bot.gitDir);
  // The look can take seconds, in which a cycle may have begun.
  return withProgress(bot, { ...storedFacts(bot), ...spending, agent, inbox, unwritable });
}

async function spendingFacts(bot: Bot): Promise<Pick<Facts, "budget" | "context">> {
  const { budget } = await tallyBudget(bot);
  if (bot.settings.loop.compact_above_tokens === undefined) return { budget };
  const { context } = await currentUsage(bot);
  return { budget, context: context === "unknown" ? undefined : context };
}

/** On a state branch the checkout's writers do not matter. The only other writer is a host that has pushed it. */
function recordFacts(bot: Bot): Pick<Facts, "otherWriter" | "halt"> {
  if (!stateBranch(bot)) return { otherWriter: otherWriter(bot) };
  const halted = halt.read(bot) ?? undefined;
  return { halt: halted, otherWriter: halted?.cause === "moved" ? halted.detail : undefined };
}

function approvalFacts(bot: Bot): Pick<Facts, "approvals" | "approvalEndedAt"> {
  if (!bot.settings.approvals) return {};
  const now = bot.now();
  const { requests } = approvalsFile.read(bot);
  // A hook records a time-out a moment after it, and one that was killed never does.
  const ends = requests.map(({ end, expires }) => end?.at ?? expires).filter((at) => at <= now);
  return { approvals: requests.filter((each) => isWaiting(each, now)), approvalEndedAt: Math.max(0, ...ends) };
}

export function storedFacts(bot: Bot): Facts {
  // A cycle writes its log line and then releases the lock, so this order never sees it with neither.
  const lock = readLock(bot);
  const latest = progress.read(bot);
  const { serial, agent } = latest;
  const timeJump = noticeTimeJump(bot);
  // After a step back, the clock passes the old lines again, and each would look like a new cycle.
  const stepped = timeJump?.cyclesBefore === serial ? { at: timeJump.at, due: timeJump.at } : undefined;
  const logged = stepped ? undefined : findCycle(bot);
  const last = stepped ?? logged;
  const trustsOlder = logged && timeJump?.cyclesBefore === undefined;
  const completed = logged && endsOutage(logged) ? logged : trustsOlder ? findCycle(bot, endsOutage) : undefined;
  const wakes = readWakes(bot);
  const prompts = nudges.read(bot);
  const session = loopSession(bot);
  const clock = clockOf(bot);
  const changedAt = statIfPresent(settingsCopyPath(bot))?.mtimeMs;
  const sleeps = clock === "systemd";
  const check = findRecord(bot, (record) => record.by === "unit" || (!sleeps && isOnAgentClock(record)));
  return {
    // The decisions follow the clock that is in force, which changes only once its units are installed.
    settings: { ...bot.settings, loop: { ...bot.settings.loop, clock } },
    settingsChangedAt: changedAt !== undefined && changedAt <= bot.now() ? changedAt : undefined,
    host: hostname(),
    command: commandLine(bot, "").trimEnd(),
    last: last && { at: last.at, dueAt: actualDueAt(latest, last.due) },
    lastCheck: check?.by === "unit" ? { at: check.at, dueAt: check.due } : undefined,
    workSince: sleeps ? workSince(bot, wakes, lock && serial, last?.at) : undefined,
    completedAt: completed?.at,
    uncommitted: logged && isUncommitted(logged),
    firstWatchedAt: last ? undefined : (installation.read(bot)?.at ?? firstWatch.read(bot) ?? undefined),
    cycles: serial,
    // A client that gives its commands no pid is known only through its hooks.
    agentAlive: agent ? processState(agent) === "alive" : session !== undefined && hasAgent(session),
    lock,
    ...recordFacts(bot),
    lastPrompt: prompts.at(-1),
    unanswered: prompts.filter((prompt) => prompt.cycle === serial && prompt.at > (last?.at ?? 0)),
    wakes,
    pause: latestPause.read(bot),
    budget: budgetFile.read(bot),
    compacted: lastCompaction.read(bot) ?? undefined,
    timeJump,
    restarts: restarts.read(bot),
    recovery: bot.settings.runtime.recover ? recoverySteps.read(bot) : undefined,
    session,
    ...approvalFacts(bot),
  };
}

/** Work is an item that is neither parked nor in the open cycle, or one in the inbox that came with a wake. */
function workSince(bot: Bot, wakes: Wakes, openCycle: number | undefined, lastCycleAt = 0): number | undefined {
  const items = readItems(bot).filter(({ parked, cycle }) => !parked && (cycle === undefined || cycle !== openCycle));
  const deposited = wakes.asked > wakes.checked ? deposits(bot) : [];
  const arrivals = [...items.map(({ opened, retried }) => retried ?? opened), ...deposited.map(({ at }) => at)];
  if (arrivals.length === 0) return undefined;
  const oldest = arrivals.reduce((first, at) => Math.min(first, at));
  // What a cycle had no room for has waited only since that cycle, as has an item dated by a clock that went back.
  return oldest > bot.now() && lastCycleAt > 0 ? lastCycleAt : Math.max(oldest, lastCycleAt);
}

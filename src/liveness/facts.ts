import type { Finding } from "../alerts/finding.ts";
import { type BotFacts } from "../alerts/incidents.ts";
import type { Channel } from "../alerts/kept-channels.ts";
import type { Halt } from "../ledger/branch/records.ts";
import type { AgentView } from "../runtime/runtime.ts";
import { type Away } from "../scripts/away.ts";
import type { Approval } from "../state/approvals.ts";
import type { Budget } from "../state/budget.ts";
import type { TimeJump } from "../state/host.ts";
import type { Lock } from "../state/lock.ts";
import type { Pause } from "../state/pause.ts";
import type { Step } from "../state/recovery.ts";
import type { Session } from "../state/sessions.ts";
import type { Wakes } from "../state/wakes.ts";
import type { InboxFact } from "./agent-inbox.ts";
import type { Compaction, Prompt, Restarts } from "./nudge/records.ts";
import type { StallFacts } from "./stalls/stall.ts";
import type { Damage } from "./watchdog/damage.ts";

/** What the nudge and the watchdog know of the loop. */
export interface Facts extends BotFacts, StallFacts {
  /** When this host first read the settings as they are now. */
  settingsChangedAt?: number;
  /** The last logged cycle, and the wake that it promised. */
  last?: { at: number; dueAt?: number };
  /** The last check by the unit, and when it promised the next. On the agent's clock, only one since the last cycle. */
  lastCheck?: { at: number; dueAt?: number };
  /** On systemd's clock: since when an item has waited for a cycle. */
  workSince?: number;
  /** Whether the last cycle's commit failed. */
  uncommitted?: boolean;
  /** What a bot with no cycle is timed from. */
  firstWatchedAt?: number;
  /** How many cycles have begun. */
  cycles: number;
  /** Whether the process that ran the last cycle still runs, wherever that is. */
  agentAlive: boolean;
  lock?: Lock;
  otherWriter?: string;
  /** Why the record on the state branch lets this host take no work. */
  halt?: Halt;
  /** Prompts that no cycle has answered, oldest first. */
  unanswered: Prompt[];
  /** The latest prompt, answered or not. */
  lastPrompt?: Prompt;
  wakes: Wakes;
  pause: Pause | null;
  budget?: Budget;
  timeJump?: TimeJump;
  restarts: Restarts;
  /** The latest steps against stalls, oldest first. It is read only under `runtime.recover`. */
  recovery?: Step[];
  /** What the loop's session has told through its hooks. */
  session?: Session;
  /** The agent's requests that wait for the operator's answer. */
  approvals?: Approval[];
  /** When the last request that no longer waits came to its end. */
  approvalEndedAt?: number;
  /** The tokens in its context, where they are known and `loop.compact_above_tokens` asks for them. */
  context?: number;
  compacted?: Compaction;
  /** Missing unless a decision needs it, because asking the runtime costs more than all the rest. */
  agent?: AgentView;
  /** Whether a message would reach an agent that is at rest but cannot be typed into. */
  inbox?: InboxFact;
  /** Why the checkout's disk takes no writes. It is tried along with each look at the agent. */
  unwritable?: string;
}

/** Whether no agent has been known to work for this bot. */
export function hasNeverRun({ last, cycles }: Facts): boolean {
  return !last && cycles === 0;
}

/** Whether a start now would be the bot's first, which is no restart. */
export function isFirstLaunch(facts: Facts): boolean {
  return hasNeverRun(facts) && !facts.restarts.latest;
}

/** Something that has failed every time since `since`. */
export interface Streak {
  since: number;
  times: number;
  error: string;
}

/** A time of the schedule's entry `name`, whose item must be closed `within` a span. */
export interface TimedOccurrence {
  name: string;
  at: number;
  within: number;
  /** Missing until a check has made it. */
  item?: { key: string; shown: boolean };
}

/** What the watchdog knows of everything around the loop. */
export interface Health {
  settingsFault?: string;
  /** When opsbot.json was last saved. Its commit may follow. */
  settingsSavedAt?: number;
  away?: Away;
  damage?: Damage;
  /** Whether the check's unit is running. It is asked only once a check is late. */
  checking?: boolean;
  parked: { key: string; at: number; why: string; told?: boolean }[];
  occurrences?: TimedOccurrence[];
  inputs: (Streak & { input: string })[];
  commit?: Streak;
  push?: Streak;
  stateBranch?: string;
  units: Pick<Finding, "key" | "title" | "cause" | "detail" | "advice">[];
  /** The names of the escalation scripts. */
  channels: string[];
  /** Those of them for which the last good copy stands in. */
  lostChannels?: Channel[];
}

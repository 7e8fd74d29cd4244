import { CLIENTS } from "../../clients/index.ts";
import { ancestorClient, givesPid } from "../../clients/session.ts";
import { lastEnding } from "../../clients/transcript.ts";
import { recordStop } from "../../ledger/stops.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { wasEndedByCommand } from "../../state/interruption.ts";
import { park } from "../../state/items.ts";
import { readLock } from "../../state/lock.ts";
import { findSession, isAlive, loopSession, type Session, sessions, withOther } from "../../state/sessions.ts";
import { identify } from "../../system/process/identity.ts";
import { SECOND } from "../../system/time.ts";
import { noteStop } from "../usage/cycles.ts";
import { eventOf, failureEvent } from "./events.ts";
import type { Hook } from "./input.ts";
import { afterEvent, type Outcome, type TurnEvent } from "./turns.ts";

/** `unclaimed` means that no loop session is alive, so this one may be about to become it. */
export type Role = "loop" | "visitor" | "unclaimed";

/** How long a hook gets to report an ending before the transcript is believed instead. */
const HOOK_DELAY = 10 * SECOND;

export function roleOf(bot: Bot, hook: Hook): Role {
  const all = sessions.read(bot);
  if (!all.loop) return "unclaimed";
  if (findSession(all, hook.input.session_id ?? "", processOf(hook)) === all.loop) return "loop";
  return isAlive(all.loop) ? "visitor" : "unclaimed";
}

/** Records what a hook tells of its session. Hooks only record: the nudge and the watchdog decide. */
export async function recordHook(bot: Bot, hook: Hook): Promise<Role> {
  const { client, input } = hook;
  const id = input.session_id ?? "";
  const process = processOf(hook);
  const role = roleOf(bot, hook);
  if (input.agent_id || (!id && !process)) return role;
  if (role === "loop" && !input.hook_event_name?.startsWith("Stop")) await readEnding(bot, 0);

  let outcome: Outcome | undefined;
  await sessions.update(bot, (all) => {
    const was = findSession(all, id, process);
    const path = input.transcript_path;
    const session: Session = {
      ...was,
      id: id || (was?.id ?? ""),
      process: process ?? ancestorClient(client) ?? was?.process,
      transcript: path ? { client, path } : was?.transcript,
      permissionMode: input.permission_mode ?? was?.permissionMode,
    };
    const told = eventOf(bot, hook, session);
    // `/resume` changes the conversation within one process.
    const event = told?.type === "launch" && process && was?.process === process && !was.exited ? undefined : told;
    const after = event ? afterEvent(session, event, openCycle(bot), bot.now()) : { session };
    if (!was || was !== all.loop) return withOther(all, was, after.session);
    // A prompt ends nothing, so there is nothing to carry out.
    if (event && event.type !== "prompt") outcome = after;
    return { ...all, loop: after.session };
  });
  if (outcome) await carryOut(bot, outcome, bot.now());
  if (role === "loop" && input.hook_event_name === "UserPromptSubmit") watchTurn(bot);
  if (outcome?.session.turn?.state === "ended") await noteStop(bot);
  return role;
}

/** A turn can stall before it begins a cycle. The watchdog's backstop timer is left to find that, unless it is too slow. */
function watchTurn(bot: Bot): void {
  const { stall_minutes, interval_minutes } = bot.settings.liveness;
  if (stall_minutes < interval_minutes) requestRun(bot, "watchdog");
}

/** Brings the loop's session up to date before anything is decided from it. It never throws. */
export async function catchUp(bot: Bot): Promise<void> {
  // With an unreadable transcript, the fixed time limits still apply.
  await readEnding(bot, HOOK_DELAY).catch(() => {});
}

/** Records the end of the loop's running turn, where no hook has and the transcript shows one. */
async function readEnding(bot: Bot, hookDelay: number): Promise<void> {
  const { turn, transcript } = loopSession(bot) ?? {};
  if (turn?.state !== "running" || !transcript) return;
  const ending = lastEnding(transcript.client, transcript.path, turn.at);
  const { lacks } = CLIENTS[transcript.client].hooks;
  const hookless = ending?.type === "interrupt" || (ending?.type === "failure" && lacks.includes("StopFailure"));
  if (!ending || (!hookless && bot.now() - ending.at < hookDelay)) return;

  const at = Math.min(ending.at, bot.now());
  const event: TurnEvent =
    ending.type === "failure"
      ? failureEvent(bot, ending.kind, ending.said, at)
      : { type: ending.type === "interrupt" ? interruptionOf(bot, turn.at, at) : ending.type, background: false };
  let outcome: Outcome | undefined;
  await sessions.update(bot, (all) => {
    if (all.loop?.turn?.state !== "running" || all.loop.turn.at !== turn.at) return all;
    outcome = afterEvent(all.loop, event, openCycle(bot), at);
    return { ...all, loop: outcome.session };
  });
  if (outcome) await carryOut(bot, outcome, at);
}

/** A transcript does not say who pressed Esc. */
function interruptionOf(bot: Bot, turnBeganAt: number, at: number): "interrupt-command" | "interrupt" {
  return wasEndedByCommand(bot, turnBeganAt, at) ? "interrupt-command" : "interrupt";
}

/** The process that stands for this session alone, if the client has one. */
function processOf({ client, pid }: Hook): string | undefined {
  return givesPid(client) && pid ? identify(Number(pid)) : undefined;
}

function openCycle(bot: Bot): number | undefined {
  return readLock(bot)?.progress?.serial;
}

async function carryOut(bot: Bot, { outage, park: cycle }: Outcome, at: number): Promise<void> {
  requestRun(bot, "nudge", "watchdog");
  if (cycle !== undefined)
    await park(bot, (item) => !item.parked && item.cycle === cycle, "a person interrupted its cycle");
  if (outage) await recordStop(bot, { seenBy: "hook", ...outage, at });
}

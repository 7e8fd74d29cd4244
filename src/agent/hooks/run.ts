import { resolve } from "node:path";
import { callingClient, callingProject, givesPid } from "../../clients/session.ts";
import type { ClientName } from "../../settings/names.ts";
import type { Bot } from "../../state/bot/open.ts";
import { caller } from "../../state/lock.ts";
import { readText } from "../../system/files/files.ts";
import type { MonitorSchemas } from "../../system/git/repo.ts";
import { approvalHandler } from "../approvals/handler.ts";
import { budgetHandler } from "../budget/handler.ts";
import { membersAt } from "../hook-files/members.ts";
import { hookFilePath, type Target } from "../hook-files/target.ts";
import type { Section } from "../reground/budget.ts";
import { startSession } from "../reground/cold-start.ts";
import { gateHandler } from "../reground/gate.ts";
import { dispatch, type Handler } from "./dispatch.ts";
import { type Hook, type HookInput, LOOP } from "./input.ts";

/** The flags of the entry in a client's hook file that ran us. */
export interface HookEntry {
  client?: ClientName;
  global?: boolean;
  with?: string;
  idle?: boolean;
  directory?: string;
}

interface MonitorParts {
  schemas: MonitorSchemas;
  handlers(members: readonly string[]): Handler[];
  sections: (bot: Bot) => Promise<Section[]>;
}

export function hookOf(entry: HookEntry, input: HookInput, event: string | undefined): Hook {
  const { session, pid } = caller();
  const client = entry.client ?? callingClient();
  return {
    client,
    input: {
      ...input,
      hook_event_name: entry.idle ? "Idle" : (input.hook_event_name ?? event),
      session_id: input.session_id || session,
    },
    // A client that gives no pid may have inherited that of the client which started it.
    pid: givesPid(client) ? pid : "",
  };
}

/** Gives an event to the loop's handlers, and to those of the monitors that the entry serves. */
export async function runHandlers(hook: Hook, entry: HookEntry, monitors: MonitorParts) {
  const { directory, client, global } = entry;
  const { hook_event_name: name, cwd } = hook.input;
  const folder = resolve(directory || process.env.OPSBOT_ROOT || callingProject() || cwd || ".");
  const startHandler: Handler = async (event) =>
    name === "SessionStart" ? startSession(event, !client, monitors.sections) : undefined;
  const members = entry.with?.split(",") ?? [LOOP];
  const other = { client: hook.client, scope: global ? "project" : "global", root: folder } as const;
  const forLoop = name === "Stop" ? recordsStop(members, other) : members.includes(LOOP);
  return dispatch(
    { hook, folder, scope: global ? "global" : "project", now: Date.now, monitorSchemas: monitors.schemas, forLoop },
    { loop: [budgetHandler, gateHandler, startHandler, approvalHandler], monitors: monitors.handlers(members) },
  );
}

/**
 * Whether the Stop entry with these members is to record the end of the loop's turn. A monitor may keep the turn
 * going, and only its own entry knows. So an entry with monitors records in place of the `other` scope's without any.
 */
export function recordsStop(members: readonly string[], other: Target): boolean {
  const theirs = stopMembers(other);
  const hasMonitor = (names: readonly string[]) => names.some((name) => name !== LOOP);
  return hasMonitor(members) ? [...members, ...theirs].includes(LOOP) : !hasMonitor(theirs);
}

function stopMembers(target: Target): readonly string[] {
  try {
    const text = readText(hookFilePath(target));
    return text?.includes("hook event") ? membersAt(text, "Stop") : [];
  } catch {
    return [];
  }
}

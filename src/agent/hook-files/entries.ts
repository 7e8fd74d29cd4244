import { CLIENTS } from "../../clients/index.ts";
import { LONGEST_APPROVAL_MINUTES } from "../../settings/schema.ts";
import { execIfPresent } from "../../system/launcher/exec.ts";
import { lastingLauncher } from "../../system/launcher/lasting.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { LOOP } from "../hooks/input.ts";
import { launcherInProject, type Target } from "./target.ts";

/** The commands that a hook file may hold of ours. */
export const HOOK_COMMANDS = ["cold-start --write", "gate check", "hook event"] as const;

interface Place {
  words: `${(typeof HOOK_COMMANDS)[number]}${string}`;
  /** In seconds. */
  timeout: number;
  /** The timeout once a monitor is a member, where one may have to wait for its work. */
  shared?: number;
  /** For a hook that runs in the background after this event, and may wake the session. */
  after?: string;
}

/** Each is one entry in a client's file. The loop and the monitors share it, so that an event costs one process. */
const PLACES = {
  SessionStart: { words: "cold-start --write", timeout: 60 },
  PreToolUse: { words: "gate check", timeout: 10, shared: 900 },
  // The hook keeps its own time, so a change of `wait_minutes` needs no other entry. The hour is for a person to leave.
  PermissionRequest: { words: "hook event", timeout: (LONGEST_APPROVAL_MINUTES + 60) * 60 },
  PostToolUse: { words: "hook event", timeout: 10 },
  PostToolUseFailure: { words: "hook event", timeout: 10 },
  UserPromptSubmit: { words: "hook event", timeout: 10, shared: 900 },
  Stop: { words: "hook event", timeout: 10, shared: 900 },
  Idle: { words: "hook event --idle", timeout: 86_400, after: "Stop" },
  FirstIdle: { words: "hook event --idle", timeout: 86_400, after: "SessionStart" },
  StopFailure: { words: "hook event", timeout: 10 },
  SessionEnd: { words: "hook event", timeout: 10 },
} satisfies Record<string, Place>;

export type Slot = keyof typeof PLACES;
export const SLOTS = Object.keys(PLACES) as Slot[];

export const LOOP_SLOTS: readonly Slot[] = [
  "SessionStart",
  "PreToolUse",
  "UserPromptSubmit",
  "Stop",
  "StopFailure",
  "SessionEnd",
];

export interface Entry {
  slot: Slot;
  members: readonly string[];
}

/** An entry as it is written in one client's file. */
export interface Wanted {
  event: string;
  words: string;
  handler: { type: "command"; command: string; timeout: number };
}

export function wantedIn(target: Target, entries: readonly Entry[]): Wanted[] {
  const setup = CLIENTS[target.client].hooks;
  const flags = `--client ${target.client}${target.scope === "global" ? " --global" : ""}`;
  return entries
    .filter(({ slot }) => !setup.lacks.includes(slot))
    .map(({ slot, members }) => {
      const place: Place = PLACES[slot];
      const joined = members.some((member) => member !== LOOP);
      const words = joined ? `${place.words} --with=${members.join(",")}` : place.words;
      const timeout = (joined && place.shared) || place.timeout;
      return {
        event: place.after ?? slot,
        words,
        handler: {
          type: "command",
          command: `${execLauncher(target)} ${words} ${flags}`,
          timeout: Math.min(timeout, setup.timeoutCaps[slot] ?? timeout),
          ...setup.extras[slot],
          ...(place.after && { asyncRewake: true }),
        },
      };
    });
}

/** Shell code that becomes our launcher, with the words that follow it, or exits 0 where it is gone. */
export function execLauncher(target: Target): string {
  const inside = launcherInProject(target);
  return inside ? CLIENTS[target.client].hooks.execInProject(inside) : execIfPresent(shellQuote(lastingLauncher()));
}

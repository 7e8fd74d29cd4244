import { launcher } from "../../system/package.ts";
import { shellQuote } from "../../system/text.ts";
import { execIfPresent, HOOK_SETUP } from "../clients/hook-setup.ts";
import { launcherInProject, type Target } from "./target.ts";

/** The commands that a hook file may hold of ours. A monitor joins one of them, so that an event costs one process. */
export const HOOK_COMMANDS = ["cold-start --write", "gate check", "hook event"] as const;

export interface Entry {
  event: string;
  /** One of `HOOK_COMMANDS`, with any further flags. */
  words: `${(typeof HOOK_COMMANDS)[number]}${string}`;
  /** In seconds. */
  timeout: number;
  asyncRewake?: true;
}

export const BOT_ENTRIES: readonly Entry[] = [
  { event: "SessionStart", words: "cold-start --write", timeout: 60 },
  { event: "PreToolUse", words: "gate check", timeout: 10 },
  { event: "UserPromptSubmit", words: "hook event", timeout: 10 },
  { event: "Stop", words: "hook event", timeout: 10 },
  { event: "StopFailure", words: "hook event", timeout: 10 },
  { event: "SessionEnd", words: "hook event", timeout: 10 },
];

/** An entry as it is written in one client's file. */
export interface Wanted extends Pick<Entry, "event" | "words"> {
  handler: { type: "command"; command: string } & Omit<Entry, "event" | "words">;
}

export function wantedIn(target: Target, entries: readonly Entry[]): Wanted[] {
  const setup = HOOK_SETUP[target.client];
  const inside = launcherInProject(target);
  const exec = inside ? setup.execInProject(inside) : execIfPresent(shellQuote(launcher));
  const flags = `--client ${target.client}${target.scope === "global" ? " --global" : ""}`;
  return entries
    .filter(({ event }) => !setup.lacks.includes(event))
    .map(({ event, words, timeout, ...options }) => ({
      event,
      words,
      handler: {
        type: "command",
        command: `${exec} ${words} ${flags}`,
        timeout: Math.min(timeout, setup.timeoutCaps[event] ?? timeout),
        ...setup.extras[event],
        ...options,
      },
    }));
}

// What a command is. It loads nothing, so a monitor can declare its commands without slowing any other.

import type { Bot } from "./state/bot/open.ts";
import type { MonitorSchemas, Repo } from "./system/git/repo.ts";
import type { Clock } from "./system/time.ts";

/** The launcher turns `denied` into the 2 that stops a client, and the 2 of a hook that failed into 1. */
export const EXIT = {
  done: 0,
  refused: 1,
  unusable: 2,
  new: 10,
  degraded: 20,
  wait: 30,
  denied: 40,
  passing: 75,
  permanent: 78,
} as const;

export interface Flag {
  help: string;
  /** The value's name in help, such as `N`. A flag without one is a switch. */
  value?: string;
  choices?: readonly string[];
  short?: string;
}

type Flags = Record<string, Flag>;

type FlagValue<F extends Flag> = F extends { choices: readonly (infer Choice)[] }
  ? Choice
  : F extends { value: string }
    ? string
    : boolean;

export interface Call<F extends Flags = Flags> {
  args: string[];
  flags: { [Name in keyof F]?: FlagValue<F[Name]> };
  json: boolean;
  /** The folder that the command was aimed at. */
  folder: string;
  now: Clock;
  monitorSchemas: MonitorSchemas;
  repo: () => Promise<Repo>;
  /** The bot with its settings at HEAD. */
  bot: () => Promise<Bot>;
  /** The same, but with the last good settings when those at HEAD are invalid. */
  botOrLastGood: () => Promise<Bot>;
}

export interface Reply {
  /** Printed to stdout, unless `--json` was given. */
  text: string;
  json: unknown;
  exit?: keyof typeof EXIT;
  /** Printed to stderr. */
  warnings?: readonly string[];
  /** For a command that goes on: each of these is printed as it comes, in place of `text` and `json`. */
  stream?: AsyncIterable<Pick<Reply, "text" | "json">>;
  /** Runs once the reply has been written, to record that it was. */
  afterwards?: () => Promise<void>;
}

/** One row of the command table. */
export interface Command<F extends Flags = Flags> {
  name: string;
  /** The name that it was released under, which keeps working. It has as many words. */
  earlierName?: string;
  summary: string;
  /** Positional arguments as help shows them: `KIND` is required, `[TEXT]` optional, `KEY...` repeats, `a|b` lists choices. */
  args?: readonly string[];
  /** Every word after the first argument is an argument too, even one that looks like a flag. */
  passesOnAfterFirstArg?: boolean;
  flags?: F;
  /** The words after `opsbot-core`. */
  example: string;
  /** The exit codes other than 2, as `0 done · 1 refused`. */
  exits?: string;
  /** Called by units and hooks, and left out of the list of commands. */
  internal?: boolean;
  run(call: Call<F>): Promise<Reply>;
}

export interface CommandGroup {
  title: string;
  commands: Command[];
}

/** Types a command's `run` from its flags. */
export function command<const F extends Flags = Record<never, Flag>>(row: Command<F>): Command {
  return row as unknown as Command;
}

export function namesOf({ name, earlierName }: Command): string[] {
  return earlierName ? [name, earlierName] : [name];
}

export const GLOBAL_FLAGS = {
  directory: { short: "C", value: "DIR", help: "the bot's checkout (default: $OPSBOT_ROOT, else the current one)" },
  json: { help: "print the result as one JSON value" },
  help: { short: "h", help: "show this help" },
} satisfies Flags;

/** Where a command installs hooks, besides its client. */
export const HOOK_PLACE = {
  scope: {
    value: "SCOPE",
    choices: ["project", "global"],
    help: "project (the default), or global for all your projects",
  },
  dir: { value: "PATH", help: "the project's folder (default: the top of the checkout)" },
} as const;

export const DRY_RUN = { "dry-run": { help: "say what would happen, and change nothing" } } satisfies Flags;

export const NOTHING_CHANGED = "Dry run: nothing was changed.";

export const IN_UNIT = {
  unit: { help: "passed by the command's own systemd unit, which then arms its next deadline" },
};

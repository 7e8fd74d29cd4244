import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Client } from "../agent/hooks/input.ts";
import { shellQuote } from "../system/text.ts";

interface HookSetup {
  title: string;
  /** The client's folder in a project, and by default in the home folder. It holds `file` and `skills/`. */
  folder: string;
  /** Moves the one in the home folder. */
  variable: string;
  file: string;
  /** The slots that the client never runs. */
  lacks: readonly string[];
  /** The longest timeout, by event, that it takes without a warning at every start. */
  timeoutCaps: Record<string, number>;
  /** Further keys of a hook, by event. */
  extras: Record<string, object>;
  readsBom: boolean;
  /** The user trusts each hook by its content and its position in the file. */
  trustsByPosition: boolean;
  /** Shell code that becomes the project's program at `path`, or exits 0 without it. It starts no other process. */
  execInProject(path: string): string;
}

export const HOOK_SETUP: Record<Client, HookSetup> = {
  claude: {
    title: "Claude Code",
    folder: ".claude",
    variable: "CLAUDE_CONFIG_DIR",
    file: "settings.json",
    lacks: [],
    timeoutCaps: {},
    extras: {},
    readsBom: true,
    trustsByPosition: false,
    execInProject: (path) => execIfPresent(`"$CLAUDE_PROJECT_DIR"/${shellQuote(path)}`),
  },
  codex: {
    title: "Codex",
    folder: ".codex",
    variable: "CODEX_HOME",
    file: "hooks.json",
    lacks: ["StopFailure", "PostToolUseFailure", "Idle"],
    timeoutCaps: { SessionEnd: 3 },
    // Without this, Codex cuts the middle out of a long pack or review.
    extras: { PreToolUse: { additionalContextLimit: 25_000 }, UserPromptSubmit: { additionalContextLimit: 25_000 } },
    readsBom: false,
    trustsByPosition: true,
    // Codex does not name the project to a hook, and may have been started in a folder below it.
    execInProject(path) {
      const program = `"$d"/${shellQuote(path)}`;
      const found = `[ -f "$d"/.codex/hooks.json ] && [ -x ${program} ]`;
      return `d=$PWD; until ${found}; do [ -n "$d" ] || exit 0; d=\${d%/*}; done; exec ${program}`;
    },
  },
};

export const CODEX_TRUST = [
  "Codex skips a hook until you trust it, and again after it changes. Start codex in the project, trust the folder,",
  'and choose "Trust all and continue", or review them with /hooks.',
];

export function globalFolder(client: Client): string {
  const { variable, folder } = HOOK_SETUP[client];
  return resolve(process.env[variable] || join(homedir(), folder));
}

/** A missing program must not fail the hook: the client would show that on every call, or deny the call. */
export function execIfPresent(quoted: string): string {
  return `[ -x ${quoted} ] || exit 0; exec ${quoted}`;
}

import { execIfPresent } from "../../system/launcher/exec.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import type { Client } from "../client.ts";
import { activity } from "./activity.ts";
import { allowRules } from "./allow-rules.ts";
import { screen } from "./screen.ts";
import { sessionFile } from "./session-file.ts";
import { transcript } from "./transcript.ts";
import { usage } from "./usage.ts";
import { usageLimit } from "./usage-limit.ts";

const sizeOf = (text: string) => text.length;

/** Above both of these, it asks whether to resume a session whole or from a summary. No session reaches them. */
const NO_RESUME_QUESTION = {
  CLAUDE_CODE_RESUME_THRESHOLD_MINUTES: "1000000000",
  CLAUDE_CODE_RESUME_TOKEN_THRESHOLD: "1000000000",
};

export const claude: Client = {
  title: "Claude Code",
  screen,
  transcript,
  activity,
  usage,
  usageLimit,
  hooks: {
    folder: ".claude",
    file: "settings.json",
    lacks: [],
    timeoutCaps: {},
    extras: {},
    readsBom: true,
    hasStatusLine: true,
    takesAllow: true,
    canStopTurn: true,
    trustsByPosition: false,
    trustAdvice: [],
    projectVariable: "CLAUDE_PROJECT_DIR",
    hasNoTerminal: (env) => env.CLAUDE_CODE_SESSION_ATTENDED === "0",
    execInProject: (path) => execIfPresent(`"$CLAUDE_PROJECT_DIR"/${shellQuote(path)}`),
  },
  allowRules,
  launch: {
    program: /(^|\/)(claude(\.exe)?|claude-code\/cli\.js|claude\/versions\/[\d.]+)$/,
    helperOption: /^--(agent-id|parent-session-id)(=|$)/,
    resume: "--resume",
    options: (_, own) => own,
    variables({ loop }): Record<string, string> {
      if (loop.autocompact === undefined) return NO_RESUME_QUESTION;
      const tokens = String(loop.autocompact).replace(/k$/i, "000").replace(/m$/i, "000000");
      return { ...NO_RESUME_QUESTION, CLAUDE_CODE_AUTO_COMPACT_WINDOW: tokens };
    },
    advice: () => [],
  },
  // It cuts a command's output at 30,000 characters, and a hook's context at 10,000.
  limits: { command: { room: 27_000, sizeOf }, context: { room: 9800, sizeOf } },
  readsFilesBy: "tool",
  // Without instructions, it draws a hint in their place that reads as a draft.
  compactCommand: "/compact Keep unfinished work, and what the operator has asked for.",
  instructionFiles: ["CLAUDE.md", ".claude/CLAUDE.md"],
  sessionVariables: {
    identity: /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE)|CLAUDE_CODE_(SESSION_\w+|ENTRYPOINT))$/,
    other: /^CLAUDE_(PLUGIN_\w+|CODE_(\w*SESSION\w*|SSE_PORT|EXECPATH|MESSAGING_\w+))$/,
  },
  sessionFile,
  headless: async () => (await import("./headless.ts")).headless,
  doctor: async () => (await import("./doctor.ts")).doctor,
  inbox: async (recipient) => (await import("./inbox.ts")).inboxOf(recipient),
};

import { shellQuote } from "../../system/shell-quote.ts";
import type { Client } from "../client.ts";
import { activity } from "./activity.ts";
import { allowRules } from "./allow-rules.ts";
import { opensSandbox, sandboxAdvice, sandboxOptions, writableFolders } from "./sandbox.ts";
import { screen } from "./screen.ts";
import { transcript } from "./transcript.ts";
import { usage } from "./usage.ts";
import { usageLimit } from "./usage-limit.ts";

const sizeOf = (text: string) => Buffer.byteLength(text);

const trustAdvice = [
  "Codex skips a hook until you trust it, and again after it changes. Start codex in the project, trust the folder,",
  'and choose "Trust all and continue", or review them with /hooks.',
];

/** It would otherwise offer an update as it starts, and a cheaper model near its usage limit, and wait for an answer. */
const NO_QUESTIONS = ["check_for_update_on_startup=false", "notice.hide_rate_limit_model_nudge=true"];

export const codex: Client = {
  title: "Codex",
  screen,
  transcript,
  activity,
  usage,
  usageLimit,
  hooks: {
    folder: ".codex",
    file: "hooks.json",
    lacks: ["StopFailure", "PostToolUseFailure", "Idle", "FirstIdle"],
    timeoutCaps: { SessionEnd: 3 },
    // Without this, Codex cuts the middle out of a long pack or review.
    extras: { PreToolUse: { additionalContextLimit: 25_000 }, UserPromptSubmit: { additionalContextLimit: 25_000 } },
    readsBom: false,
    hasStatusLine: false,
    // It has no permission prompt for a command that only reads.
    takesAllow: false,
    // It takes `continue: false` for a failure of the hook, and runs the tool.
    canStopTurn: false,
    trustsByPosition: true,
    trustAdvice,
    // Codex does not name the project to a hook, and may have been started in a folder below it.
    execInProject(path) {
      const program = `"$d"/${shellQuote(path)}`;
      const found = `[ -f "$d"/.codex/hooks.json ] && [ -x ${program} ]`;
      return `d=$PWD; until ${found}; do [ -n "$d" ] || exit 0; d=\${d%/*}; done; exec ${program}`;
    },
  },
  allowRules,
  launch: {
    program: /(^|\/)codex(\.js|-\w+-unknown-linux-\w+)?$/,
    heldFile: /\/codex-arg0\w+\/\.lock$/,
    folderOption: /\0(?:-C\0?|--cd[\0=])([^\0]+)/,
    resume: "resume",
    options(bot, own) {
      const { settings } = bot;
      if (!settings.runtime.client && !settings.runtime.allow_loop) return own;
      return [
        // The shared daemon goes on with a turn after its terminal is gone.
        ...(own.some((word) => /^--(no-daemon|remote)\b/.test(word)) ? [] : ["--no-daemon"]),
        ...NO_QUESTIONS.flatMap((setting) => ["--config", setting]),
        ...(opensSandbox(settings) ? sandboxOptions(writableFolders(bot), own) : []),
        ...own,
      ];
    },
    // Codex has no way to wake itself, so the nudge prompts it for each cycle.
    loopPrompt: "Run one cycle as the opsbot-loop skill describes, then end your turn.",
    sandboxOptions,
    advice: (bot) => ["", ...trustAdvice, "", ...sandboxAdvice(bot)],
  },
  // It cuts the middle out of a command's output at about 10,000 bytes. `extras` raises the limit of a hook's context.
  limits: { command: { room: 9500, sizeOf }, context: { room: 90_000, sizeOf } },
  readsFilesBy: "shell",
  // The blank closes its menu of commands.
  compactCommand: "/compact ",
  instructionFiles: ["AGENTS.md"],
  sessionVariables: { identity: /^CODEX_(THREAD|SESSION)_ID$/, other: /^CODEX_(SANDBOX\w*|CI)$/ },
  headless: async () => (await import("./headless.ts")).headless,
  doctor: async () => (await import("./doctor.ts")).doctor,
  inbox: async (recipient) => (await import("./inbox.ts")).inboxOf(recipient),
};

import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Settings } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { cacheHome } from "../../system/files/folders.ts";
import { commonGitDir } from "../../system/git/git.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { shellQuote } from "../../system/shell-quote.ts";

// Without it the sandbox also refuses the socket pairs by which Node talks to any child, git included.
const NETWORK = "sandbox_workspace_write.network_access";

const OPTIONS = {
  sandbox: { type: "string", short: "s" },
  profile: { type: "string", short: "p" },
  config: { type: "string", short: "c", multiple: true },
  "add-dir": { type: "string", multiple: true },
} as const;

/** Whether a Codex that we start is given the loop's sandbox. Any other runs as the user has configured it. */
export function opensSandbox({ runtime }: Settings): boolean {
  return runtime.allow_loop ?? runtime.client === "codex";
}

/** Codex's options under which our commands can write `folders`. A sandbox mode among the user's `own` stands. */
export function sandboxOptions(folders: readonly string[], own: readonly string[] = []): string[] {
  return [
    ...(sandboxOptionsIn(own).mode ? [] : ["--sandbox", "workspace-write"]),
    ...folders.flatMap((folder) => ["--add-dir", folder]),
    "--config",
    `${NETWORK}=true`,
  ];
}

/** What Codex's arguments say of its sandbox. `overrides` are the values of `--config`. */
export function sandboxOptionsIn(args: readonly string[]) {
  const { values } = parseArgs({ args: [...args], options: OPTIONS, strict: false });
  const words = (name: keyof typeof OPTIONS) => [values[name]].flat().filter((each) => typeof each === "string");
  const unsandboxed = values.yolo || values["dangerously-bypass-approvals-and-sandbox"];
  const implied = values["approve-for-me"] ? "workspace-write" : undefined;
  return {
    mode: unsandboxed ? "danger-full-access" : (words("sandbox")[0] ?? implied),
    folders: words("add-dir"),
    overrides: words("config"),
    profile: words("profile")[0],
  };
}

/** What a cycle writes besides the working tree. The sandbox keeps git's folder read-only unless it is named. */
export function writableFolders(bot: Bot): string[] {
  // A worktree keeps its lock and index in its own git folder, and its commits in the main one.
  return [...new Set([bot.gitDir, commonGitDir(bot), join(cacheHome(), bot.settings.name)])];
}

export function sandboxAdvice(bot: Bot | undefined): string[] {
  const needs = "Codex's sandbox must let the loop write the git folder and the bot's cache folder, and use sockets.";
  if (!bot) return [needs, `To see how, run: ${commandLine({ root: "BOT" }, "hook install --client codex --dry-run")}`];
  const start = opensSandbox(bot.settings) ? "start" : "With runtime.allow_loop set to true, start";
  const own = ["codex", ...sandboxOptions(writableFolders(bot))].map(shellQuote).join(" ");
  return [needs, `${start} sees to that. To start Codex yourself:`, `  ${own} --no-daemon`];
}

import { join, resolve } from "node:path";
import type { Settings } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot.ts";
import { cacheHome } from "../../system/folders.ts";
import { git } from "../../system/git.ts";

// Without it the sandbox also refuses the socket pairs by which Node talks to any child, git included.
const NETWORK = "sandbox_workspace_write.network_access";

/** Whether a Codex that we start is given the loop's sandbox. Any other runs as the user has configured it. */
export function opensSandbox({ runtime }: Settings): boolean {
  return runtime.allow_loop ?? runtime.client === "codex";
}

/** Codex's arguments under which a cycle can run. A sandbox mode among the user's `own` arguments stands. */
export function sandboxArguments(bot: Bot, own: readonly string[] = []): string[] {
  const chosen = own.some((word) =>
    /^(-s|--sandbox|--approve-for-me|--yolo|--dangerously-bypass-approvals)/.test(word),
  );
  return [
    ...(chosen ? [] : ["--sandbox", "workspace-write"]),
    ...writableFolders(bot).flatMap((folder) => ["--add-dir", folder]),
    "--config",
    `${NETWORK}=true`,
  ];
}

/** What a cycle writes besides the working tree. The sandbox keeps git's folder read-only unless it is named. */
export function writableFolders(bot: Bot): string[] {
  // A worktree keeps its lock and index in its own git folder, and its commits in the main one.
  const common = git(bot.root, ["rev-parse", "--git-common-dir"]).stdout.replace(/\n$/, "");
  return [...new Set([bot.gitDir, resolve(bot.root, common || bot.gitDir), join(cacheHome(), bot.settings.name)])];
}

/** The lines under which our commands can run, and write these folders. */
export function sandboxLines(folders: readonly string[]): string[] {
  return [
    'sandbox_mode = "workspace-write"',
    `sandbox_workspace_write.writable_roots = [${[...new Set(folders)].map((folder) => JSON.stringify(folder)).join(", ")}]`,
    `${NETWORK} = true`,
  ];
}

import { join, resolve } from "node:path";
import type { Bot } from "../../state/bot.ts";
import { cacheHome } from "../../system/folders.ts";
import { git } from "../../system/git.ts";

/** The lines of Codex's `config.toml` under which a cycle can run. Its sandbox otherwise keeps git's folder read-only. */
export function sandboxConfig(bot: Bot): string[] {
  // A worktree keeps its lock and index in its own git folder, and its commits in the main one.
  const common = git(bot.root, ["rev-parse", "--git-common-dir"]).stdout.replace(/\n$/, "");
  return sandboxLines([bot.gitDir, resolve(bot.root, common || bot.gitDir), join(cacheHome(), bot.settings.name)]);
}

/** The lines under which our commands can run, and write these folders. */
export function sandboxLines(folders: readonly string[]): string[] {
  return [
    'sandbox_mode = "workspace-write"',
    `sandbox_workspace_write.writable_roots = [${[...new Set(folders)].map((folder) => JSON.stringify(folder)).join(", ")}]`,
    // Without it the sandbox also refuses the socket pairs by which Node talks to any child, git included.
    "sandbox_workspace_write.network_access = true",
  ];
}

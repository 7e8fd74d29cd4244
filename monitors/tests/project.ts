import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import {
  type Bot,
  type Clock,
  findProject,
  listFolder,
  type Repo,
  shortHash,
  stateHome,
} from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import type { Project } from "./results.ts";

/** The project around `folder`, and the folder that its results are kept in. */
export async function openProject(folder: string, now: Clock, known?: { repo?: Repo; bot?: Bot }): Promise<Project> {
  const { root, repo, bot } = await findProject(folder, { now, monitorSchemas: OPTIONS }, known);
  if (!repo) return { root, stateDir: userStateFor(root), now };
  const [own, earlier] = [join(repo.stateDir, "tests"), userStateFor(root)];
  // After a `git init`, a fresh start would make backlog of every regression, and a second watcher.
  return { root, stateDir: !existsSync(own) && existsSync(earlier) ? earlier : own, now, bot };
}

/** Whether the watcher is systemd's to run. */
export function hasMonitor({ bot }: Project): boolean {
  return bot !== undefined && listFolder(join(bot.root, "opsbot.d/monitor.d")).includes("tests");
}

function userStateFor(root: string): string {
  return join(stateHome(), "opsbot/tests", `${basename(root).slice(0, 40)}-${shortHash(root)}`);
}

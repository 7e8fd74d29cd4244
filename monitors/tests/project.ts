import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  type Bot,
  type Clock,
  Fault,
  findRepo,
  listFolder,
  openBotOrLastGood,
  type Repo,
  shortHash,
  stateHome,
} from "../../src/index.ts";
import type { Project } from "./results.ts";

/** The checkout around `folder`, or the folder itself outside git. What is `known` is not asked of git again. */
export async function openProject(folder: string, now: Clock, known?: { repo?: Repo; bot?: Bot }): Promise<Project> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Fault("unusable", `${folder} is not a folder. Name the project's folder with -C DIR.`);
  const root = realpathSync(folder);
  const repo = known?.bot ?? known?.repo ?? (isInGit(root) ? findRepo(root, { now, readOnly: false }) : undefined);
  if (!repo) {
    const name = `${basename(root).slice(0, 40)}-${shortHash(root)}`;
    return { root, stateDir: join(stateHome(), "opsbot/tests", name), now };
  }
  const bot = known ? known.bot : await botIn(repo);
  return { root: repo.root, stateDir: join(repo.stateDir, "tests"), now, bot };
}

/** Whether the watcher is systemd's to run. */
export function hasMonitor({ bot }: Project): boolean {
  return bot !== undefined && listFolder(join(bot.root, "opsbot.d/monitor.d")).includes("tests");
}

export function isInGit(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInGit(dirname(folder)));
}

async function botIn(repo: Repo): Promise<Bot | undefined> {
  // Settings that were never committed, or never valid, make no bot.
  return openBotOrLastGood(repo).catch(() => undefined);
}

import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import {
  type Bot,
  type Clock,
  Fault,
  findRepo,
  isInGit,
  listFolder,
  openBotOrLastGood,
  type Repo,
  shortHash,
  stateHome,
} from "../../src/monitor-api.ts";
import type { Project } from "./results.ts";

/** The checkout around `folder`, or the folder itself outside git. What is `known` is not asked of git again. */
export async function openProject(folder: string, now: Clock, known?: { repo?: Repo; bot?: Bot }): Promise<Project> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Fault("unusable", `${folder} is not a folder. Name the project's folder with -C DIR.`);
  const root = realpathSync(folder);
  const repo = known?.bot ?? known?.repo ?? (isInGit(root) ? findRepo(root, { now, readOnly: false }) : undefined);
  if (!repo) return { root, stateDir: userStateFor(root), now };
  const bot = known ? known.bot : await botIn(repo);
  const [own, earlier] = [join(repo.stateDir, "tests"), userStateFor(repo.root)];
  // After a `git init`, a fresh start would make backlog of every regression, and a second watcher.
  return { root: repo.root, stateDir: !existsSync(own) && existsSync(earlier) ? earlier : own, now, bot };
}

/** Whether the watcher is systemd's to run. */
export function hasMonitor({ bot }: Project): boolean {
  return bot !== undefined && listFolder(join(bot.root, "opsbot.d/monitor.d")).includes("tests");
}

async function botIn(repo: Repo): Promise<Bot | undefined> {
  // Settings that were never committed, or never valid, make no bot.
  return openBotOrLastGood(repo).catch(() => undefined);
}

function userStateFor(root: string): string {
  return join(stateHome(), "opsbot/tests", `${basename(root).slice(0, 40)}-${shortHash(root)}`);
}

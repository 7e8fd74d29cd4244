import { existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Bot } from "../state/bot/open.ts";
import { messageOf } from "../system/fault.ts";
import { listFolder, statIfPresent } from "../system/files/files.ts";
import { removeDeadTemporaryFiles } from "../system/files/temporary.ts";
import { unfinishedOperation } from "../system/git/checkout.ts";
import { git } from "../system/git/git.ts";
import { withIndex } from "../system/git/index-lock.ts";
import type { ProgramResult } from "../system/process/program.ts";
import { canFold, commitToBranch } from "./branch/commit.ts";
import { stateBranch } from "./branch/live.ts";
import { LEDGER, ledgerPath } from "./files.ts";

const OUR_FILES = [LEDGER.cycleLog, LEDGER.archive, LEDGER.outages, LEDGER.seen, LEDGER.watermark];
const LARGE = 8 << 20;

// Compressing a large seen file would be most of a cycle. It goes into a pack as it is, and after a few of those git's
// gc stores them as differences. Loose copies would pile up for a thousand commits.
const UNCOMPRESSED = ["-c", `core.bigFileThreshold=${LARGE - 1}`, "-c", "pack.compression=0"];
const EARLY_GC = ["-c", "gc.autoPackLimit=16"];

/** Commits `logs/` and nothing else, leaving staged and unstaged work as it was. Gives the cause if it cannot. */
export async function commitLogs(bot: Bot, subject: string): Promise<string | undefined> {
  const branch = stateBranch(bot);
  if (!branch) return commitInTree(bot, subject);
  try {
    await commitToBranch(bot, branch, subject);
    collectGarbage(bot);
    return undefined;
  } catch (thrown) {
    return messageOf(thrown);
  }
}

/** As `commitLogs`, except that on a state branch a check that changed nothing rides a later commit. */
export async function commitCheck(bot: Bot, outcome: string): Promise<string | undefined> {
  return stateBranch(bot) && canFold(bot) ? undefined : commitLogs(bot, `check, ${outcome}`);
}

async function commitInTree(bot: Bot, subject: string): Promise<string | undefined> {
  const operation = unfinishedOperation(bot);
  if (operation) return operation;
  for (const folder of [LEDGER.folder, LEDGER.intake, LEDGER.archive])
    removeDeadTemporaryFiles(ledgerPath(bot, folder));
  let error = "another git process holds index.lock";
  try {
    const committed = await withIndex(bot, (index) => {
      const result = commit(bot, `${bot.settings.name}: ${subject}`, index);
      error = result.error;
      return result.ok;
    });
    if (!committed) return error;
    collectGarbage(bot);
    return undefined;
  } catch (thrown) {
    return messageOf(thrown);
  }
}

/** Not left to the commit: its gc would outlive the private index, and prune staged work as unreachable. */
function collectGarbage(bot: Bot): void {
  // Git has nothing to collect until a thousand commits have gone by, or 16 that each hold a large seen file.
  const [commits, options] = hasLargeSeen(bot) ? [4, EARLY_GC] : [20, []];
  if (Math.random() < 1 / commits) git(bot.root, [...options, "gc", "--auto", "--quiet"]);
}

function commit(bot: Bot, message: string, index: string): ProgramResult {
  const run = (args: string[], env = {}) =>
    git(bot.root, ["-c", "maintenance.auto=false", ...args], { env: { GIT_INDEX_FILE: index, ...env } });
  const present = [LEDGER.folder, LEDGER.intake].flatMap((folder) =>
    listFolder(ledgerPath(bot, folder)).map((name) => `${folder}/${name}`),
  );
  const others = present.filter((path) => ![...OUR_FILES, LEDGER.intake].some((own) => own === path));

  if (hasLargeSeen(bot)) run([...UNCOMPRESSED, "add", "--force", "--", LEDGER.seen]);
  // Many ignore files list logs/. Our own files are committed all the same; the bot's follow the ignore rules.
  if (others.length > 0) run(["add", "--", LEDGER.folder]);
  const added = run(["add", "--force", "--", ...OUR_FILES.filter((path) => existsSync(ledgerPath(bot, path)))]);
  if (!added.ok) return added;

  const args = ["commit", "--quiet", "--only", "--allow-empty", "--no-gpg-sign", "-m", message, "--", LEDGER.folder];
  const result = run(args);
  if (result.ok || !/identity unknown|empty ident|user\.email/.test(result.stderr)) return result;
  const [name, email] = [bot.settings.name, `${bot.settings.name}@${hostname()}`];
  return run(args, {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  });
}

function hasLargeSeen(bot: Bot): boolean {
  return (statIfPresent(ledgerPath(bot, LEDGER.seen))?.size ?? 0) >= LARGE;
}

import { existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Bot } from "../state/bot/open.ts";
import { messageOf } from "../system/fault.ts";
import { listFolder, statIfPresent } from "../system/files/files.ts";
import { removeDeadTemporaryFiles } from "../system/files/temporary.ts";
import { unfinishedOperation } from "../system/git/checkout.ts";
import { commitPaths } from "../system/git/commit-paths.ts";
import { git } from "../system/git/git.ts";
import { withIndex } from "../system/git/index-lock.ts";
import { canFold, commitToBranch } from "./branch/commit.ts";
import { stateBranch } from "./branch/live.ts";
import { LEDGER, ledgerPath, OUR_FILES } from "./files.ts";
import { moveWaiting } from "./in-tree/waiting.ts";

const LARGE = 8 << 20;

// Compressing a large seen file would be most of a cycle. It goes into a pack as it is, and after a few of those git's
// gc stores them as differences. Loose copies would pile up for a thousand commits.
const UNCOMPRESSED = ["-c", `core.bigFileThreshold=${LARGE - 1}`, "-c", "pack.compression=0"];
const EARLY_GC = ["-c", "gc.autoPackLimit=16"];

/** Commits `logs/` and nothing else, leaving staged and unstaged work as it was. Gives the cause if it cannot. */
export async function commitLogs(bot: Bot, subject: string): Promise<string | undefined> {
  const branch = stateBranch(bot);
  const operation = branch ? undefined : unfinishedOperation(bot);
  if (operation) return operation;
  try {
    await moveWaiting(bot);
    await (branch ? commitToBranch(bot, branch, subject) : commitInTree(bot, subject));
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

async function commitInTree(bot: Bot, subject: string): Promise<void> {
  for (const folder of [LEDGER.folder, LEDGER.intake, LEDGER.archive])
    removeDeadTemporaryFiles(ledgerPath(bot, folder));
  const { name } = bot.settings;
  const fallback = { name, email: `${name}@${hostname()}` };
  const committed = await withIndex(bot, (index) => {
    stageLogs(bot, index);
    commitPaths(bot.root, { paths: [LEDGER.folder], index, message: `${name}: ${subject}`, fallback });
    return true;
  });
  if (!committed) throw new Error("another git process holds index.lock");
}

/** Never under the private index: gc would outlive it, and prune staged work as unreachable. */
function collectGarbage(bot: Bot): void {
  // Git has nothing to collect until a thousand commits have gone by, or 16 that each hold a large seen file.
  const [commits, options] = hasLargeSeen(bot) ? [4, EARLY_GC] : [20, []];
  if (Math.random() < 1 / commits) git(bot.root, [...options, "gc", "--auto", "--quiet"]);
}

function stageLogs(bot: Bot, index: string): void {
  const run = (args: string[]) => git(bot.root, args, { env: { GIT_INDEX_FILE: index } });
  const present = [LEDGER.folder, LEDGER.intake].flatMap((folder) =>
    listFolder(ledgerPath(bot, folder)).map((name) => `${folder}/${name}`),
  );
  const hasOthers = present.some((path) => ![...OUR_FILES, LEDGER.intake].some((own) => own === path));

  if (hasLargeSeen(bot)) run([...UNCOMPRESSED, "add", "--force", "--", LEDGER.seen]);
  // Many ignore files list logs/. Our own files are committed all the same; the bot's follow the ignore rules.
  if (hasOthers) run(["add", "--", LEDGER.folder]);
  const ours = hasOthers ? OUR_FILES.filter((path) => existsSync(ledgerPath(bot, path))) : [LEDGER.folder];
  const added = run(["add", "--force", "--", ...ours]);
  if (!added.ok) throw new Error(added.error);
}

function hasLargeSeen(bot: Bot): boolean {
  return (statIfPresent(ledgerPath(bot, LEDGER.seen))?.size ?? 0) >= LARGE;
}

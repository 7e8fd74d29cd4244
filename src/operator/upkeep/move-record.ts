// The live copy's mark decides where this host keeps the record. It is set or removed only once the record is whole in
// the new place, and every other step is safe to repeat. So after a kill the bot works on, and a second run finishes.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { removeValue, setValue } from "../../agent/hook-files/json-edit.ts";
import { liveRoot, stateBranch, unmarkLive } from "../../ledger/branch/live.ts";
import { findBranchAhead } from "../../ledger/branch/newest.ts";
import { halt, lastCommit } from "../../ledger/branch/records.ts";
import { gitOutput } from "../../ledger/branch/refs.ts";
import { restoreIfNeeded } from "../../ledger/branch/restore.ts";
import { copyToTree, mergeFromTree } from "../../ledger/branch/unpack.ts";
import { commitLogs } from "../../ledger/commit.ts";
import { LEDGER, OUR_FILES } from "../../ledger/files.ts";
import { woundBackLines } from "../../ledger/in-tree/recent-lines.ts";
import { waitingLines } from "../../ledger/in-tree/waiting.ts";
import { push } from "../../ledger/push.ts";
import { withCommandLock } from "../../loop/command-lock.ts";
import { POINTS, type Point, scriptsAt } from "../../scripts/find.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { describeLock, judgeLock, readLock } from "../../state/lock.ts";
import { withState } from "../../state/store/state-file.ts";
import { Fault, messageOf } from "../../system/fault.ts";
import { readText, replaceFile } from "../../system/files/files.ts";
import { removeDeadTemporaryFiles } from "../../system/files/temporary.ts";
import { otherWriter } from "../../system/git/checkout.ts";
import { commitPaths } from "../../system/git/commit-paths.ts";
import { currentBranch } from "../../system/git/home.ts";
import { withIndex } from "../../system/git/index-lock.ts";
import { SECOND } from "../../system/time.ts";

export interface Move {
  /** False when the record and the setting were already as asked. */
  moved: boolean;
  /** The state branch. Null for a bot that has none to return from. */
  branch: string | null;
}

const SETTING = ["state", "branch"];
const PATHS = [SETTINGS_FILE, ...OUR_FILES];

/** Moves the record from the working tree to the state branch. */
export function moveToBranch(bot: Bot): Promise<Move> {
  return whileIdle(bot, async () => {
    const branch = stateBranch(bot) ?? findBranchAhead(bot) ?? `opsbot-state/${bot.settings.name}`;
    const isInTree =
      gitOutput(bot, ["ls-files", "--with-tree=HEAD", "--", ...OUR_FILES]) !== "" ||
      OUR_FILES.some((path) => existsSync(join(bot.root, path)));
    if (bot.settings.state.branch && !isInTree) return { moved: false, branch };
    const settings = editedSettings(bot, (text) => setValue(text, SETTING, branch));
    if (bot.readOnly) return { moved: true, branch };

    await restoreIfNeeded(bot, branch);
    // The watchdog may have recorded an outage in the tree during the copy.
    await mergeFromTree(bot);
    const error = await commitLogs(bot, "moved from the working tree");
    if (error) throw new Error(error);
    // Until the remote has the branch, a clone needs the copy in the tree.
    const pushed = await push(bot);
    if (pushed.outcome === "failed") throw new Error(`${branch} cannot be pushed: ${pushed.error}`);

    await commitChange(bot, `Keep the bot's record on ${branch}`, settings, () => {
      for (const path of OUR_FILES) rmSync(join(bot.root, path), { recursive: true, force: true });
    });
    return { moved: true, branch };
  });
}

/** Returns the record to the working tree. The state branch stays, since a pushed commit is never taken back. */
export function moveToTree(bot: Bot): Promise<Move> {
  return whileIdle(bot, async () => {
    const branch = stateBranch(bot) ?? findBranchAhead(bot);
    if (!branch) return { moved: false, branch: null };
    const settings = editedSettings(bot, withoutStateBranch);
    if (bot.readOnly) return { moved: true, branch };

    await restoreIfNeeded(bot, branch);
    await commitChange(bot, "Keep the bot's record in the working tree", settings, () => copyToTree(bot));
    await withState(bot, () => {
      // The watchdog may have recorded an outage in the live copy since.
      copyToTree(bot, LEDGER.outages);
      lastCommit.write(bot, null);
      halt.write(bot, null);
      unmarkLive(bot);
    });
    rmSync(liveRoot(bot), { recursive: true, force: true });
    return { moved: true, branch };
  });
}

/** The scripts that name `logs/` themselves, and so would not find the record on a state branch. */
export function scriptsNamingLogs(bot: Bot): string[] {
  return (Object.keys(POINTS) as Point[])
    .flatMap((point) => scriptsAt(bot.root, point))
    .filter(({ path, source }) => !source && /^[^#\n]*(?<![\w.-])logs\//m.test(readFileSync(path, "utf8")))
    .map(({ path }) => path);
}

async function whileIdle(bot: Bot, move: () => Promise<Move>): Promise<Move> {
  const guarded = async () => {
    const obstacle = obstacleTo(bot);
    if (obstacle) throw refusal(obstacle);
    return move().catch((error: unknown) => {
      if (error instanceof Fault) throw error;
      throw new Fault(
        "refused",
        `The move stopped, and nothing is lost: ${messageOf(error)}. Correct that and run this again.`,
      );
    });
  };
  const done = await (bot.readOnly ? guarded() : withCommandLock(bot, guarded, 10 * SECOND));
  if ("who" in done) throw refusal(done.who);
  return done;
}

function obstacleTo(bot: Bot): string | undefined {
  const judged = judgeLock(readLock(bot), bot.settings, bot.now());
  if (judged.state === "held") return `${describeLock(judged.lock)} is open`;
  const halted = halt.read(bot);
  if (halted?.cause === "moved") return halted.detail;
  // Lines that waited for git are not in logs/ either, but the move takes them along.
  const waiting = waitingLines(bot, LEDGER.cycleLog);
  if (woundBackLines(bot).some((line) => !waiting.includes(line)))
    return "logs/ lacks the latest cycles, as it does on an old branch";
  const branch = currentBranch(bot);
  if (bot.home && branch !== bot.home) return otherWriter(bot) ?? `the checkout is not on ${bot.home}, its home branch`;
  return otherWriter(bot) ?? (branch ? undefined : "HEAD is detached");
}

function refusal(obstacle: string): Fault {
  return new Fault("refused", `The record cannot be moved now: ${obstacle}. Try again when that has changed.`);
}

/** The new text of the settings. It throws if writing it would lose, or commit, an edit of someone's. */
function editedSettings(bot: Bot, edit: (text: string) => string): string {
  const working = readText(join(bot.root, SETTINGS_FILE)) ?? "";
  const committed = gitOutput(bot, ["cat-file", "--filters", `HEAD:${SETTINGS_FILE}`]);
  // A killed move, in either direction, leaves this one setting changed.
  if (withoutStateBranch(working) !== withoutStateBranch(committed)) {
    throw refusal(`${SETTINGS_FILE} has changes that are not committed`);
  }
  return edit(committed);
}

function withoutStateBranch(text: string): string {
  const rest = removeValue(text, SETTING);
  const tree = parseTree(rest);
  return tree && findNodeAtLocation(tree, ["state"])?.children?.length === 0 ? removeValue(rest, ["state"]) : rest;
}

/** Changes the settings and the record's files in the working tree, and commits those alone. */
async function commitChange(bot: Bot, message: string, settings: string, changeLogs: () => void): Promise<void> {
  const { name } = bot.settings;
  const committed = await withIndex(bot, (index) => {
    const run = (args: string[]) => gitOutput(bot, args, { env: { GIT_INDEX_FILE: index } });
    changeLogs();
    replaceFile(join(bot.root, SETTINGS_FILE), settings);
    for (const folder of [LEDGER.folder, LEDGER.intake]) removeDeadTemporaryFiles(join(bot.root, folder));
    run(["rm", "-r", "--cached", "--force", "--quiet", "--ignore-unmatch", "--", ...OUR_FILES]);
    run(["add", "--force", "--", ...PATHS.filter((path) => existsSync(join(bot.root, path)))]);
    if (run(["diff-index", "--cached", "--name-only", "HEAD", "--", ...PATHS]) !== "") {
      commitPaths(bot.root, { paths: PATHS, index, message, fallback: { name, email: `${name}@${hostname()}` } });
    }
    return true;
  });
  if (!committed) throw new Error("another git process holds index.lock");
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { SETTINGS_FILE, settingsSchema } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import { git } from "../../system/git/git.ts";
import { committedRef, homeRecordPath, recordedHome } from "../../system/git/home.ts";
import { findRepo, type Repo, readCommitted } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { linesOf } from "../../system/text.ts";
import { installation } from "../installation.ts";

const namesHome = z.object({ home_branch: settingsSchema.shape.home_branch });
const homeIn = (text: string) => namesHome.safeParse(parseJson(text)).data?.home_branch;

/**
 * The text of the settings that count, and the home branch that it is from. The search starts at the recorded home, so
 * only a commit there can move or unset it. HEAD is asked only while no home is known.
 */
export function committedSettings(repo: Repo): { text: string; home?: string } {
  const recorded = recordedHome(repo);
  const text = settingsOn(repo, recorded);
  const home = homeIn(text);
  if (!home || home === recorded) return { text, home: recorded };
  const homeText = settingsOn(repo, home);
  if (homeIn(homeText) === home) return { text: homeText, home };
  throw new Fault(
    "unusable",
    `home_branch is "${home}", but ${SETTINGS_FILE} on ${home} does not say so. Commit the same setting there.`,
  );
}

function settingsOn(repo: Repo, home: string | undefined): string {
  const text = readCommitted({ ...repo, home }, SETTINGS_FILE);
  if (text !== undefined) return text;
  throw new Fault("unusable", home ? missingAtHome(repo, home) : missingAtHead(repo));
}

function missingAtHead({ root }: Repo): string {
  return existsSync(join(root, SETTINGS_FILE))
    ? `${SETTINGS_FILE} is not committed, and only HEAD is read. Run: git add ${SETTINGS_FILE} && git commit`
    : `${root} is not a bot: it has no ${SETTINGS_FILE}. Write one and commit it.`;
}

function missingAtHome(repo: Repo, home: string): string {
  const exists = (ref: string) => git(repo.root, ["rev-parse", "--quiet", "--verify", ref]).ok;
  if (exists(committedRef({ home })) || !exists("HEAD"))
    return `${SETTINGS_FILE} is not committed on ${home}, the home branch. There, run: git add ${SETTINGS_FILE} && git commit`;
  const forget = recordedHome(repo) === home ? `, then run: rm ${shellQuote(homeRecordPath(repo))}` : ".";
  return `The home branch ${home} is not in this repository. Restore it, or commit another as home_branch${forget}`;
}

/** The checkout of the bot that `repo` belongs to. A worktree of a bot with a home branch is no bot of its own. */
export function botCheckout(repo: Repo): Repo {
  const isLinked = existsSync(join(repo.gitDir, "commondir"));
  if (!isLinked || recordedHome(repo) || installation.read(repo)) return repo;
  const [bot, another] = linesOf(git(repo.root, ["worktree", "list", "--porcelain"]).stdout)
    .flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? [])
    .filter((root) => existsSync(join(root, ".git")))
    .map((root) => findRepo(root, repo))
    .filter(({ home }) => home);
  if (bot && another)
    throw new Fault("unusable", `${repo.root} is a worktree of several bots. Name one, as in: -C ${bot.root}`);
  return bot ?? repo;
}

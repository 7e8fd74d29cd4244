import { join } from "node:path";
import { FORCED_UPDATE } from "../../ledger/forced-update.ts";
import { pushBranch } from "../../ledger/push.ts";
import { mendState } from "../../liveness/watchdog/damage.ts";
import { parseSettings } from "../../settings/parse.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { settingsWarnings } from "../../settings/warnings.ts";
import { openBot } from "../../state/bot/open.ts";
import { migrate } from "../../state/store/migrate.ts";
import { readText } from "../../system/files/files.ts";
import { otherWriter, unfinishedOperation } from "../../system/git/checkout.ts";
import { git } from "../../system/git/git.ts";
import { currentBranch } from "../../system/git/home.ts";
import { type Repo, readCommitted } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { count, linesOf, oneLine } from "../../system/text.ts";
import { type Answer, editLine, no, unsure, yes } from "../../system/verdict.ts";
import { commitLine, gitLine, uncommitted } from "../init/commit.ts";

export async function settingsAnswer(repo: Repo): Promise<Answer> {
  await migrate(repo);
  if (repo.home && currentBranch(repo) !== repo.home) {
    const { settings } = await openBot(repo);
    return yes([`${SETTINGS_FILE} on ${repo.home} is valid`, ...settingsWarnings(settings)].join("; warning: "));
  }
  const path = join(repo.root, SETTINGS_FILE);
  const [working, committed] = [readText(path), readCommitted(repo, SETTINGS_FILE)];
  if (working === undefined) {
    return committed === undefined
      ? no(`there is no ${SETTINGS_FILE}`, commandLine(repo, "init"))
      : no(`${SETTINGS_FILE} has been deleted`, gitLine(repo, "checkout", "HEAD", "--", SETTINGS_FILE));
  }
  const commit = commitLine(repo, [SETTINGS_FILE], "Change the settings");
  const { settings, faults } = await parseSettings(working, repo.monitorSchemas);
  if (!settings) return no(`${SETTINGS_FILE} is invalid: ${faults.join("; ")}`, `${editLine(path)} && ${commit}`);
  if (uncommitted(repo, [SETTINGS_FILE]).length > 0) {
    return no(`${SETTINGS_FILE} is not committed as it stands, and only HEAD counts`, commit);
  }
  return yes([`${SETTINGS_FILE} is valid and committed`, ...settingsWarnings(settings)].join("; warning: "));
}

export async function stateAnswer(repo: Repo): Promise<Answer> {
  const damage = await mendState(repo);
  return damage ? no(damage.detail, damage.advice) : yes("the working state is whole");
}

export function checkoutAnswer(repo: Repo): Answer {
  const operation = unfinishedOperation(repo);
  if (operation) {
    const verb = /rebase|merge|cherry-pick|revert/.exec(operation)?.[0];
    const abandon = verb ? gitLine(repo, verb, "--abort") : gitLine(repo, "bisect", "reset");
    return no(`${operation}, so no cycle can begin; finish it, or give it up`, abandon);
  }
  const writer = otherWriter(repo);
  if (writer) {
    return no(
      `${writer}; if no git is running, it was left behind`,
      `rm ${shellQuote(join(repo.gitDir, "index.lock"))}`,
    );
  }
  const branch = currentBranch(repo);
  if (!branch) return no("HEAD is detached, so the bot's commits are on no branch", gitLine(repo, "checkout", "-"));
  const status = git(repo.root, ["status", "--porcelain", "--untracked-files=no", "--", ".", ":!logs"]);
  if (!status.ok) return unsure(status.error, gitLine(repo, "status"));
  const changed = linesOf(status.stdout).length;
  const work = changed > 0 ? `; uncommitted work in ${count(changed, "file")} holds back a sync` : ", clean";
  return yes(`on ${oneLine(branch)}${work}`);
}

export async function pushAnswer(repo: Repo): Promise<Answer> {
  const remotes = linesOf(git(repo.root, ["remote"]).stdout);
  if (remotes.length === 0) return yes("there is no remote, so the logs stay on this host");
  const branch = currentBranch(repo);
  if (!branch || !git(repo.root, ["rev-parse", "--verify", "HEAD"]).ok) return unsure("it needs a commit on a branch");
  const error = await pushBranch(repo, remotes, ["--dry-run"]);
  if (error === undefined) return yes("a dry run of the push works");

  if (error.startsWith(FORCED_UPDATE)) return no(FORCED_UPDATE, gitLine(repo, "pull", "--rebase", "-X", "theirs"));
  const configured = (key: string) => git(repo.root, ["config", `branch.${branch}.${key}`]).stdout.trim();
  const remote = [configured("remote"), "origin", ...remotes].find((name) => remotes.includes(name)) ?? "origin";
  const push = gitLine(repo, "push", remote, `HEAD:${configured("merge") || branch}`);
  if (/fetch first|non-fast-forward/.test(error)) {
    const pull = gitLine(repo, "pull", "--no-rebase", "--no-edit", remote, configured("merge") || branch);
    return no(`${remote} has commits that this checkout lacks`, `${pull} && ${push}`);
  }
  const fix = `Correct the remote's address or key, until this works without a question: ${push}`;
  return /gave no answer/.test(error) ? unsure(error, fix) : no(error, fix);
}

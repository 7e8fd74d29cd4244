// A bot made by `init --unattended` shares a repository with a teammate, its own agent and a person at its checkout.
// git, the scripts and the commands are real. The clock is the test's, and herdr is the fake.
import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { clockedBot } from "../support/clocked-bot.ts";
import { addChannel, addHerdr } from "../support/liveness.ts";
import { STATE_BRANCH } from "./modes.ts";
import { LIMIT } from "./scale.ts";

const MINUTES_APART = 15;

async function sharedBot() {
  const bot = clockedBot();
  bot.git("rm", "-q", "opsbot.json");
  rmSync(bot.path("opsbot.d"), { recursive: true });
  bot.write("notes", "first\n");
  bot.git("add", "notes");
  bot.git("commit", "-qm", "Before the bot");
  bot.git("branch", "old");
  const made = await bot.call("init --unattended --yes --name ops --adapter herdr --client claude");
  expect(made.code, made.text).toBe(0);
  bot.script("heartbeat.d/20-chat", "exec cat ../feed");
  const messages = addChannel(bot);
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Set up opsbot");
  bot.git("init", "-q", "--bare", "--template=", "-b", "main", "../remote.git");
  bot.git("remote", "add", "origin", "../remote.git");
  bot.git("push", "-qu", "origin", "main");
  bot.git(
    "clone",
    "-q",
    "-c",
    "user.name=Teammate",
    "-c",
    "user.email=t@example.invalid",
    "../remote.git",
    "../theirs",
  );
  await addHerdr(bot);
  return { ...bot, messages };
}

test("a working day leaves the record on its own branch, and bothers nobody", { timeout: LIMIT }, async () => {
  const bot = await sharedBot();
  const feed: object[] = [];
  const shown: string[] = [];
  const subjects = bot.git("log", "--format=%s").split("\n");
  let minutes = 0;

  function commit(folder, file, subject) {
    bot.write(`${folder}/${file}`, `${subject}\n`);
    bot.git("-C", folder, "add", file);
    bot.git("-C", folder, "commit", "-qm", subject);
    subjects.push(subject);
  }

  /** The teammate never pulls, so any commit of the bot's on main would have this push rejected, which throws. */
  function teammatePushes(file, subject) {
    commit("../theirs", file, subject);
    bot.git("-C", "../theirs", "push", "-q");
  }

  /** The source repeats all that it has ever printed. */
  function arrive(key) {
    feed.push({ key, text: key });
    bot.feed(...feed);
  }

  async function cycle({ outcome = 0, work = () => {} } = {}) {
    const begun = await bot.begin();
    expect(begun.code, `at minute ${minutes}: ${begun.text}`).toBe(outcome);
    shown.push(...(begun.json.items ?? []).map(({ key }) => key.replace(/:[0-9a-f]{12}$/, "")));
    work();
    const last = outcome === 0 ? begun : await bot.end();
    expect([last.code, last.warnings ?? []], last.text).toEqual([0, []]);
    expect(last.text).not.toMatch(/failed/);
    minutes += MINUTES_APART;
    bot.at(minutes);
    expect((await bot.call("watchdog")).text, `at minute ${minutes}`).toMatch(/^ok/);
  }

  async function quiet(cycles) {
    for (let done = 0; done < cycles; done++) await cycle();
  }

  /** A quiet cycle and one with an item go by, and the person finds all as they left it. */
  async function unnoticed(key) {
    const look = () => [
      readFileSync(bot.path(".git/index")),
      bot.git("--no-optional-locks", "status", "--branch", "--porcelain=2", "--ignored", "--no-ahead-behind"),
      bot.git("reflog"),
      bot.read(".git/COMMIT_EDITMSG"),
    ];
    const before = look();
    await cycle();
    arrive(key);
    await cycle({ outcome: 10 });
    expect(look()).toEqual(before);
  }

  await quiet(3);
  teammatePushes("opsbot.d/requests/logs", "Ask for the logs to be rotated");
  await cycle({ outcome: 10 });

  // The agent ends a cycle on a pull request's branch, and comes back later.
  arrive("restart-prod");
  const openPullRequest = () => {
    bot.git("switch", "-qc", "fix");
    commit(".", "notes", "Fix the restart");
    bot.git("push", "-qu", "origin", "fix");
  };
  await cycle({ outcome: 10, work: openPullRequest });
  teammatePushes("one", "Add one");
  await quiet(3);
  bot.git("switch", "-q", "main");
  await quiet(3);

  // It looks at a branch from before the bot, which has neither settings nor scripts, and is told to return.
  bot.git("switch", "-q", "old");
  await cycle({ outcome: 20, work: () => bot.git("switch", "-q", "main") });
  teammatePushes("notes", "Reword the notes");
  await quiet(3);

  // The person has work staged, and their editor holds the index.
  bot.write("draft", "half done\n");
  bot.git("add", "draft");
  bot.write(".git/index.lock", "");
  await unnoticed("disk-full");
  rmSync(bot.path(".git/index.lock"));
  bot.git("switch", "-q", "fix");
  commit(".", "draft", "Finish the draft");

  // Their rebase stops at a conflict for half an hour, and they commit in the middle of it.
  expect(() => bot.git("rebase", "main")).toThrow(/could not apply/);
  await unnoticed("certificate");
  commit(".", "notes", "Fix the restart, reworded");
  await unnoticed("backup-late");
  bot.git("rebase", "--continue");
  bot.git("push", "-q", "--force-with-lease");
  bot.git("switch", "-q", "main");

  teammatePushes("two", "Add two");
  await quiet(8);
  arrive("good-night");
  await cycle({ outcome: 10 });

  expect(shown).toEqual(["request:logs", "restart-prod", "disk-full", "certificate", "backup-late", "good-night"]);
  expect([bot.messages(), await bot.outages(), await bot.items()]).toEqual([[], [], []]);
  expect(bot.git("rev-parse", "main")).toBe(bot.git("-C", "../theirs", "rev-parse", "main"));
  expect(bot.git("status", "--porcelain", "--ignored")).toBe("");
  for (const folder of [".", "../remote.git"]) {
    const log = (...args) => bot.git("-C", folder, "log", ...args).split("\n");
    const working = log("--format=%s", `--exclude=${STATE_BRANCH}`, "--branches");
    expect(working.filter((subject) => !subjects.includes(subject))).toEqual([]);
    expect(new Set(log("--format=%an%n%cn", STATE_BRANCH))).toEqual(new Set(["ops"]));
  }
  const pushedLog = bot.git("-C", "../remote.git", "show", `${STATE_BRANCH}:logs/cycle.jsonl`);
  expect(pushedLog).toBe((await bot.call("log tail --n 1000")).text);
});

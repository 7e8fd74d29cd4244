import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSettings } from "../../../src/settings/parse.ts";
import { readText } from "../../../src/system/files/files.ts";
import { clockedBot, LOCK } from "../../support/clocked-bot.ts";
import { addHerdr } from "../../support/liveness.ts";

const BRANCH = "opsbot-state/ops";
const LIVE = ".git/opsbot/record/logs";

function onBranch(branch = BRANCH) {
  const bot = clockedBot({ state: { branch } });
  bot.git("add", "--all");
  bot.git("commit", "-qm", "Add the heartbeat", "--allow-empty");
  const remote = join(bot.scratch, "remote.git");
  return {
    ...bot,
    remote,
    subjects: () => bot.git("log", "--reverse", "--format=%an: %s", BRANCH).split("\n"),
    /** Runs the watchdog, and gives the causes of the open incidents. */
    async causes(root = bot.root) {
      await bot.call("watchdog", root);
      const { open } = JSON.parse(readText(join(root, ".git/opsbot/alerts.json")) ?? '{"open":[]}');
      return open.map(({ cause }) => cause);
    },
    publish() {
      bot.git("init", "-q", "--bare", "--template=", "-b", "main", remote);
      bot.git("remote", "add", "origin", remote);
      bot.git("push", "-q", "origin", "main");
    },
    /** Another host's checkout, as a function that runs a command there. */
    clone(...flags) {
      const root = join(bot.scratch, "clone");
      bot.git("clone", "-q", "--template=", ...flags, remote, root);
      return (args) => bot.call(args, root);
    },
  };
}

const keysOf = ({ json }) => json.items.map(({ key }) => key);

test("a cycle and a person in the middle of a commit do not notice each other", async () => {
  const bot = onBranch();
  bot.publish();
  bot.git("commit", "-qm", "Not pushed yet", "--allow-empty");
  bot.write("staged", "work");
  bot.git("add", "staged");
  bot.write(".git/BISECT_LOG", "");
  bot.write(".git/index.lock", "theirs");
  const checkout = () => [bot.git("rev-parse", "HEAD", "origin/main"), bot.git("status", "-s"), bot.read(".git/index")];
  const before = checkout();
  bot.feed({ key: "a" });
  expect(keysOf(await bot.begin())).toEqual(["a"]);
  expect((await bot.end()).json).toMatchObject({ failed: [], push: { outcome: "pushed" } });
  expect(checkout()).toEqual(before);
  expect(bot.read(".git/index.lock")).toBe("theirs");
  expect(bot.subjects()).toEqual(["ops: ops: check, new", "ops: ops: cycle finished"]);
  expect(bot.git("-C", bot.remote, "show", `${BRANCH}:logs/intake/seen`)).toBe("a");
});

test("quiet checks make a commit an hour, which holds every line", async () => {
  const bot = onBranch();
  for (const minutes of [0, 20, 59, 60]) {
    bot.at(minutes);
    await bot.begin();
  }
  expect(bot.subjects()).toHaveLength(2);
  expect(bot.git("show", `${BRANCH}:logs/cycle.jsonl`).split("\n")).toHaveLength(4);
});

test("a commit that met a killed git's lock or a checked-out branch is made good", async () => {
  const bot = onBranch();
  await bot.begin();
  bot.git("worktree", "add", "-q", "../peek", BRANCH);
  bot.feed({ key: "a", report: false });
  expect((await bot.call("check")).json.failed).toEqual([
    { input: "commit", error: expect.stringMatching(/checked out/) },
  ]);
  bot.git("worktree", "remove", "../peek");
  bot.write(`.git/refs/heads/${BRANCH}.lock`, "");
  expect((await bot.call("check")).json.failed).toEqual([]);
  expect(bot.git("show", `${BRANCH}:logs/intake/seen`)).toBe("a");
});

test("after the state folder is deleted, only what was unfinished comes back, and no text was committed", async () => {
  const bot = onBranch();
  bot.script("cycle.d/begin/10-cursor", `printf '\\377' > "$OPSBOT_LOGS/a \\"cursor"`);
  bot.feed({ key: "done", text: "private" }, { key: "open", keys: ["open@1"], text: "private" });
  await bot.call(["nudge", "--now", "--reason", 'a "private" word']);
  await bot.begin();
  await bot.call("items done done");
  expect(bot.read(`${LIVE}/cycle.jsonl`)).toContain("private");
  expect(bot.git("log", "-p", BRANCH)).not.toContain("private");
  const cursor = bot.git("hash-object", `${LIVE}/a "cursor`);
  for (const path of [".git/opsbot", LOCK, "opsbot.d/cycle.d"]) rmSync(join(bot.root, path), { recursive: true });
  expect(keysOf(await bot.begin())).toEqual(["open"]);
  expect(bot.git("hash-object", `${LIVE}/a "cursor`)).toBe(cursor);
});

test("a clone waits for its remote, tells of it, and never starts from nothing", async () => {
  const bot = onBranch();
  bot.publish();
  bot.feed({ key: "a" });
  await bot.begin();
  await bot.end();
  const there = bot.clone("--single-branch");
  renameSync(bot.remote, `${bot.remote}.away`);
  expect((await there("cycle begin")).json).toMatchObject({ outcome: "wait", who: expect.stringMatching(/restored/) });
  const causes = () => bot.causes(join(bot.scratch, "clone"));
  expect(await causes()).not.toContain("restore-failing");
  bot.at(5);
  expect(await causes()).toContain("restore-failing");
  renameSync(`${bot.remote}.away`, bot.remote);
  expect((await there("cycle begin")).json).toMatchObject({ outcome: "nothing-new" });
  expect(await causes()).toEqual([]);
});

test("a host stops when another has pushed, tells of it once, and can take over", async () => {
  const bot = onBranch();
  bot.publish();
  await bot.begin();
  const there = bot.clone();
  bot.feed({ key: "theirs" });
  await there("cycle begin");
  await there("cycle end --records 1");
  bot.feed({ key: "theirs" }, { key: "ours" });
  expect((await bot.begin()).json).toMatchObject({ outcome: "wait", who: expect.stringMatching(/another host/) });
  bot.at(120);
  expect(await bot.causes()).toEqual(["other-host"]);
  await addHerdr(bot);
  const nudge = async () => (await bot.call("nudge --dry-run")).json;
  expect(await nudge()).toMatchObject({ outcome: "held", detail: expect.stringMatching(/another host/) });

  expect((await bot.call("state take-over")).json).toMatchObject({ result: "taken-over", push: { outcome: "pushed" } });
  expect(await nudge()).toMatchObject({ outcome: "prompted" });
  expect(keysOf(await bot.begin())).toEqual(["ours"]);
  await bot.end();
  expect(await bot.causes()).toEqual([]);
});

test("the log is whole after state.branch is renamed, and renamed back", async () => {
  const bot = onBranch();
  for (const [minutes, branch] of [BRANCH, "other", BRANCH].entries()) {
    if (minutes > 0) bot.configure({ state: { branch } });
    bot.at(minutes);
    await bot.begin();
  }
  expect(bot.git("show", `${BRANCH}:logs/cycle.jsonl`).split("\n")).toHaveLength(3);
});

test("a working branch is refused as the state branch", async () => {
  const bot = onBranch("develop");
  bot.git("branch", "develop");
  expect((await bot.begin()).json.who).toContain("it is a working branch");
  expect(bot.git("rev-parse", "develop")).toBe(bot.git("rev-parse", "main"));
});

test.each(["", "-x", "a b", "a..b", "a/", "a/.b", "a.lock", "HEAD", "a\nb", "a:b"])(
  "%j names no branch",
  async (branch) => {
    const settings = { name: "ops", mark: "m", loop: { prompt: "p" }, runtime: { agent: "ops" }, state: { branch } };
    expect((await parseSettings(JSON.stringify(settings))).faults).toEqual([expect.stringMatching(/^state\.branch: /)]);
  },
);

// The record moves between the tree and the state branch, and between hosts.
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clockedBot } from "../support/clocked-bot.ts";
import { addHerdr } from "../support/liveness.ts";
import { releasedBot } from "../unit/state/released/bot.ts";
import { QUESTIONS } from "../unit/state/released/questions.js";
import { pathsUnder } from "./inspect.ts";
import { ON_BRANCH, STATE_BRANCH } from "./modes.ts";

const contents = (folder) =>
  Object.fromEntries(
    pathsUnder(folder)
      .filter((path) => statSync(path).isFile())
      .map((path) => [path.slice(folder.length), readFileSync(path, "utf8")]),
  );

/** A bot with a remote, that has handled the item `first`. Its source repeats all that it has ever printed. */
async function workingBot(settings = {}) {
  const bot = clockedBot(settings);
  bot.git("add", "opsbot.d");
  bot.git("commit", "-qm", "Scripts");
  bot.git("init", "-q", "--bare", "--template=", "-b", "main", "../remote.git");
  bot.git("remote", "add", "origin", "../remote.git");
  bot.git("push", "-qu", "origin", "main");
  const keys: string[] = [];

  /** Runs a cycle in which `key` arrives, and expects to be shown that alone. */
  async function handle(key, root = bot.root) {
    bot.at(keys.push(key));
    bot.feed(...keys.map((each) => ({ key: each })));
    const begun = await bot.call("cycle begin", root);
    expect(
      begun.json?.items?.map((item) => item.key),
      begun.text,
    ).toEqual([key]);
    await bot.call("cycle end --records 1", root);
    const log = (await bot.call("log tail --n 100", root)).text;
    expect(log.match(/"finished"/g)).toHaveLength(keys.length);
  }

  function clone() {
    bot.git("push", "-q");
    bot.git("clone", "-q", "../remote.git", "../clone");
    return join(bot.scratch, "clone");
  }

  await handle("first");
  return { ...bot, handle, clone };
}

test("the released bot moves there and back whole", async () => {
  const bot = releasedBot();
  const before = { logs: contents(bot.path("logs")), tree: bot.git("rev-parse", "HEAD^{tree}") };
  for (const command of ["state migrate", "state migrate --back"]) {
    expect(await bot.cli(command)).toMatchObject({ code: 0, stderr: "" });
    expect(contents(bot.path(command.endsWith("back") ? "logs" : ON_BRANCH.logs))).toEqual(before.logs);
    for (const question of QUESTIONS) expect(await bot.ask(question), question).toMatchObject(bot.answers[question]);
    expect(bot.git("status", "--porcelain")).toBe("");
  }
  expect(bot.git("rev-parse", "HEAD^{tree}")).toBe(before.tree);
});

test("a cycle in the same second as the branch's last one moves along", async () => {
  const bot = await workingBot();
  for (const [key, command] of Object.entries({ second: "state migrate", third: "state migrate --back" })) {
    await bot.call(command);
    bot.feed({ key });
    await bot.call("cycle begin");
    await bot.call("cycle end --records 1");
  }
  await bot.call("state migrate");
  expect((await bot.call("log tail --n 100")).text.match(/"finished"/g)).toHaveLength(3);
});

test("log tail, report and the pack read across the move, archive included", async () => {
  const bot = await workingBot();
  bot.write("logs/archive/cycle-000001.jsonl", '{"at":"2026-03-03T10:00:00Z","outcome":"nothing-new"}\n');
  await bot.call("outage record refused --note Declined");
  const commands = ["log tail --n 100", "report", "cold-start"];
  const read = async () => {
    const texts: string[] = [];
    for (const command of commands) texts.push((await bot.call(command)).text);
    return texts.map((text) => text.match(/^.*(2026-03|refused|cycles?\b).*$/gm));
  };
  const before = await read();
  expect(before.map(String)).toEqual([/2026-03-03/, /refused/, /refused/].map((each) => expect.stringMatching(each)));
  for (const command of ["state migrate", "state migrate --back"]) {
    expect((await bot.call(command)).json.moved).toBe(true);
    expect(await read()).toEqual(before);
    expect((await bot.call(command)).json.moved).toBe(false);
  }
});

test("records that waited for git move too", async () => {
  const bot = await workingBot();
  bot.at(1.5);
  bot.feed({ key: "more" });
  await bot.begin();
  bot.git("bisect", "start");
  await bot.end();
  await bot.call("outage record refused --note Declined");
  bot.git("bisect", "reset");
  const waiting = contents(bot.path(".git/opsbot/waiting"));
  expect(Object.keys(waiting).sort()).toEqual(["/cycle.jsonl", "/outages.jsonl", "/watermark"]);
  expect(await bot.call("state migrate")).toMatchObject({ code: 0 });
  const pushed = bot.git("-C", "../remote.git", "grep", "-h", "", STATE_BRANCH);
  for (const text of Object.values(waiting)) expect(pushed).toContain(text.trim());
  expect(contents(bot.path(".git/opsbot/waiting"))).toEqual({});
});

test("a dry run changes nothing, and names a script that reads logs/", async () => {
  const bot = await workingBot();
  bot.script("cycle.d/end/10-count", "wc -l logs/cycle.jsonl");
  bot.script("cycle.d/end/20-right", '# Not logs/\nwc -l "$OPSBOT_LOGS/cycle.jsonl"');
  for (const [command, named] of Object.entries({ "state migrate": ["10-count"], "state migrate --back": [] })) {
    const before = contents(bot.scratch);
    const { text, warnings } = await bot.call(`${command} --dry-run`);
    expect([text, contents(bot.scratch)]).toEqual([expect.stringMatching(/^Would move/), before]);
    expect(warnings?.map((warning) => /[^/]+(?= names logs)/.exec(warning)?.[0])).toEqual(named);
    await bot.call(command);
  }
});

test("a script's own files stay in the tree, and the later copy of each comes back", async () => {
  const bot = await workingBot();
  for (const name of ["in-tree", "live"]) bot.write(`logs/${name}`, "old");
  await bot.handle("second");
  await bot.call("state migrate");
  expect(bot.git("ls-files", "logs")).toBe("logs/in-tree\nlogs/live");
  bot.write("logs/in-tree", "new");
  bot.write(`${ON_BRANCH.logs}/live`, "new");
  await bot.call("state migrate --back");
  expect([bot.read("logs/in-tree"), bot.read("logs/live")]).toEqual(["new", "new"]);
});

test.each([
  ["is open", (bot) => (bot.feed({ key: "more" }), bot.begin())],
  ["has changes that are not committed", (bot) => bot.write("opsbot.json", `${bot.read("opsbot.json")}\n`)],
  ["HEAD is detached", (bot) => bot.git("switch", "-q", "--detach")],
  ["a bisect is in progress", (bot) => bot.git("bisect", "start")],
  ["lacks the latest cycles", (bot) => bot.git("switch", "-qc", "old", "HEAD~2")],
  ["cannot be asked", (bot) => bot.git("remote", "set-url", "origin", "../gone.git")],
])("the move is refused with the words: %s", async (words, arrange) => {
  const bot = await workingBot();
  await arrange(bot);
  const look = () => [
    bot.git("for-each-ref"),
    bot.git("status", "--porcelain"),
    bot.exists(".git/opsbot/record/branch"),
  ];
  const before = look();
  expect(await bot.call("state migrate")).toEqual({ code: 1, text: expect.stringContaining(words) });
  expect(look()).toEqual(before);
});

test("the record stays in the tree for as long as the remote refuses the state branch", async () => {
  const bot = await workingBot();
  bot.write("../remote.git/hooks/update", "#!/bin/sh\ntest $1 = refs/heads/main\n", 0o755);
  expect(await bot.call("state migrate")).toEqual({ code: 1, text: expect.stringContaining("cannot be pushed") });
  expect(bot.git("ls-files", "logs")).toContain("logs/intake/seen");
  await bot.handle("second");
  await bot.call("state migrate --back");
  await bot.handle("third");
  expect(bot.git("show", "origin/main:logs/intake/seen")).toBe("first\nsecond\nthird");
});

const set = (bot) => bot.configure({ state: { branch: "our/record" } });
const remove = (bot) => bot.configure({ state: undefined });
const HISTORIES = {
  set: [set],
  "set, then removed": [set, remove],
  "set again after a move back": [set, (bot) => bot.call("state migrate --back"), set],
  "set, and moved back": [set, (bot) => bot.call("state migrate --back")],
};
const HOSTS = {
  "this host": (bot) => bot.root,
  "a fresh clone": (bot) => bot.clone(),
  "a host whose state was deleted": (bot) => rmSync(bot.path(".git/opsbot"), { recursive: true }),
};

for (const [history, changes] of Object.entries(HISTORIES)) {
  test.each(Object.keys(HOSTS))(`state.branch is ${history} by hand, and %s has the whole record`, async (host) => {
    const bot = await workingBot();
    for (const [index, change] of changes.entries()) {
      if (index > 0) await bot.handle(`between-${index}`);
      await change(bot);
    }
    const root = HOSTS[host](bot);
    await bot.handle("last", root);
    expect((await bot.call("outage list", root)).json).toEqual([]);
  });
}

test("a reader sees the record at once when state.branch is set by hand", async () => {
  const bot = await workingBot();
  set(bot);
  expect((await bot.call("log tail")).text).toBe(bot.read("logs/cycle.jsonl").trim());
});

test("a bot moves to another host by uninstall there, then clone and init here", async () => {
  const bot = await workingBot(ON_BRANCH.settings);
  await addHerdr(bot);
  // Neither of these is committed yet, since quiet checks are folded.
  await bot.begin();
  await bot.call("outage record plan-limit");
  const read = async (root) => [await bot.call("log tail", root), await bot.call("outage list", root)];
  const before = await read(bot.root);

  bot.git("remote", "set-url", "origin", "../gone.git");
  expect(await bot.call("uninstall")).toMatchObject({ code: 1, warnings: [expect.stringContaining("not pushed")] });
  bot.git("remote", "set-url", "origin", "../remote.git");
  expect(await bot.call("uninstall")).toMatchObject({ code: 0, text: expect.stringContaining("Pushed the record") });

  const clone = bot.clone();
  expect((await bot.call("init --yes", clone)).code).toBe(0);
  expect(await read(clone)).toEqual(before);
  await bot.handle("second", clone);
  expect(bot.git("-C", "../remote.git", "show", `${STATE_BRANCH}:logs/intake/seen`)).toBe("first\nsecond");
});

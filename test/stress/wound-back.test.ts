// A bot that keeps logs/ in the tree, while a person or its agent moves that tree about.
import { expect, test } from "vitest";
import { clockedBot, minute } from "../support/clocked-bot.ts";

/** Its last cycle was at minute 200. The branch `old` has only the one at minute 0, and no outage. */
async function botWithOldBranch() {
  const bot = clockedBot();
  bot.script("escalate.d/10-file", "cat >>../told");
  bot.git("add", "opsbot.d");
  bot.git("commit", "-qm", "Scripts");
  await bot.begin();
  bot.git("branch", "old");
  bot.at(200);
  await bot.begin();
  return bot;
}

const stopRebase = (bot) => bot.git("-c", "sequence.editor=sed -i 1s/pick/edit/", "rebase", "-qi", "old^");
const changes = (bot) => bot.git("status", "--porcelain");

test.each([
  ["an old branch", (bot) => bot.git("switch", "-q", "old")],
  ["an old commit", (bot) => bot.git("switch", "-q", "--detach", "old")],
  ["a commit from before the log", (bot) => bot.git("switch", "-q", "--detach", "old^")],
  ["a hard reset", (bot) => bot.git("reset", "-q", "--hard", "old")],
  ["a stopped rebase", stopRebase],
])("%s is no outage", async (_, windBack) => {
  const bot = await botWithOldBranch();
  windBack(bot);
  bot.at(201);
  await bot.call("watchdog");
  expect([bot.read("../told"), changes(bot)]).toEqual(["", ""]);
  expect((await bot.call("nudge --dry-run")).json.reason).toBe("active");
  expect((await bot.call("status")).json.details.lastCycle.at).toBe(minute(200));
  await bot.begin();
  expect(await bot.outages()).toEqual([]);
});

test("a real stop is still told on an old branch, and its record waits for the next commit", async () => {
  const bot = await botWithOldBranch();
  bot.git("switch", "-q", "old");
  bot.at(400);
  await bot.call("watchdog");
  expect(bot.read("../told")).not.toBe("");
  expect([changes(bot), await bot.outages()]).toMatchObject(["", [{ started: minute(210), ended: null }]]);
  bot.git("switch", "-q", "main");
  bot.at(401);
  await bot.begin();
  expect(bot.jsonl("logs/outages.jsonl").slice(-2)).toMatchObject([
    { outcome: "outage", started: minute(210) },
    { outcome: "outage-end", started: minute(210), ended: minute(401) },
  ]);
  expect([changes(bot), (await bot.outages()).length]).toEqual(["", 2]);
});

test("an outage on the bot's own branch does not stop a switch to another", async () => {
  const bot = await botWithOldBranch();
  await bot.call("outage record plan-limit");
  bot.git("switch", "-q", "old");
  expect(await bot.outages()).toMatchObject([{ kind: "plan-limit" }]);
});

test("a cycle that ends in a stopped rebase lets it go on, and is committed afterwards", async () => {
  const bot = await botWithOldBranch();
  bot.feed({ key: "a" });
  bot.at(201);
  await bot.begin();
  stopRebase(bot);
  await bot.call("outage record refused");
  expect((await bot.end()).code).toBe(0);
  expect(changes(bot)).toBe("");
  bot.git("rebase", "--continue");
  bot.at(202);
  await bot.begin();
  expect(bot.log().map(({ outcome }) => outcome)).toEqual([
    "nothing-new",
    "nothing-new",
    "new",
    "finished",
    "nothing-new",
  ]);
  expect([changes(bot), bot.watermark()]).toEqual(["", minute(202)]);
  expect(bot.read("logs/outages.jsonl")).toContain("refused");
});

test("a check that a rebase overtakes writes nothing into the tree, and its keys stay seen", async () => {
  const bot = await botWithOldBranch();
  bot.script("heartbeat.d/05-rebase", "git -c 'sequence.editor=sed -i 1s/pick/edit/' rebase -qi old^ >&2; rm $0");
  bot.feed({ key: "a" });
  bot.at(201);
  expect((await bot.begin()).code).toBe(20);
  expect(changes(bot)).toBe("");
  bot.git("rebase", "--continue");
  await bot.end();
  expect(bot.git("show", "HEAD:logs/intake/seen")).toBe("a");
});

test("a move of waiting lines that was killed repeats none", async () => {
  const bot = await botWithOldBranch();
  await bot.call(`outage record refused --ended ${minute(200)}`);
  bot.write("logs/outages.jsonl", bot.read("logs/outages.jsonl") + bot.read(".git/opsbot/waiting/outages.jsonl"));
  expect(await bot.outages()).toHaveLength(2);
  await bot.begin();
  expect(bot.read("logs/outages.jsonl").match(/refused/g)).toHaveLength(1);
});

test("a log that someone rewrote and committed is believed", async () => {
  const bot = await botWithOldBranch();
  bot.git("checkout", "old", "--", "logs/cycle.jsonl");
  bot.git("commit", "-qm", "Trim the log");
  await bot.call("watchdog");
  expect(bot.read("../told")).not.toBe("");
});

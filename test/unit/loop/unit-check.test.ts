import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clockedBot, LOCK, minute, START } from "../../support/clocked-bot.ts";

/** A bot that counts as installed. There is no systemd and no agent, so timers and prompts fail. */
function sleepingBot(settings = {}) {
  const bot = clockedBot({ loop: { clock: "systemd" }, ...settings });
  bot.write(
    ".git/opsbot/installation.json",
    JSON.stringify({ at: 0, environment: {}, units: ["opsbot-ops-check.service"] }),
  );
  return { ...bot, check: () => bot.call("check --unit") };
}

test("a cycle shows the unit's items as new, runs no script, and pins the time of that check", async () => {
  const bot = sleepingBot();
  bot.script("cycle.d/begin/count", "echo ran >>../runs");
  await bot.check();
  expect(bot.log()).toMatchObject([{ by: "unit", outcome: "nothing-new", due: minute(10) }]);
  expect(bot.exists(".git/opsbot/nudge.flag")).toBe(false);

  bot.at(10);
  bot.feed({ key: "a" });
  await bot.check();
  bot.at(13);
  await bot.check();
  expect([bot.log()[1].due, bot.watermark()]).toEqual([minute(13), minute(0)]);

  bot.at(14);
  bot.feed({ key: "later" });
  await bot.call("emit --key b --text hello --no-wake");
  const begun = await bot.begin();
  expect(begun.json.items.map(({ key, redelivered }) => [key, redelivered])).toEqual([
    ["a", false],
    ["b", false],
  ]);
  expect((await bot.check()).text).toMatch(/^no check · the cycle .* is open$/);
  expect((await bot.end()).json).toMatchObject({ watermark: minute(13), next: { seconds: null } });
  expect(bot.read("../runs")).toBe("ran\nran\nran\n");

  bot.at(600);
  expect((await bot.begin()).text).toMatch(`nothing new · watermark ${minute(13)} · next none schedule nothing`);
  expect(await bot.outages()).toEqual([]);
});

test.each(["heartbeat.d/20-mail", "cycle.d/begin/sync"])(
  "a failing %s is no work, and the next cycle shows it",
  async (script) => {
    const bot = sleepingBot();
    await bot.check();
    bot.at(10);
    bot.script(script, "echo refused >&2; exit 1");
    const { json, text } = await bot.call("nudge --now --reason mail");
    expect([json.outcome, json.reason, text]).toEqual([
      "held",
      "active",
      expect.stringMatching(/failed · woke the check$/),
    ]);
    expect(bot.log().at(-1)).toMatchObject({ outcome: "degraded", reason: "mail" });

    expect(await bot.begin()).toMatchObject({ code: 20, text: expect.stringContaining("refused") });
    expect((await bot.end()).json).toMatchObject({ degraded: true, watermark: minute(0) });
  },
);

test("quiet checks that are seconds apart are committed once an hour", async () => {
  const bot = sleepingBot();
  const commits = [];
  for (const minutes of [59.7, 59.8, 60]) {
    bot.at(minutes);
    await bot.check();
    commits.push(bot.git("rev-list", "--count", "HEAD", "--", "logs"));
  }
  expect(commits).toEqual(["1", "1", "2"]);
});

test("a commit that failed is tried again at the next check, however soon", async () => {
  const bot = sleepingBot();
  bot.write(`.git/${bot.git("symbolic-ref", "HEAD")}.lock`, "");
  await bot.check();
  bot.at(0.1);
  await bot.check();
  expect(bot.log()).toMatchObject([{ failed: [{ input: "commit" }] }, { failed: [{ input: "commit" }] }]);
});

test("an item that is retried has waited only since then", async () => {
  const bot = sleepingBot();
  bot.feed({ key: "a" });
  await bot.check();
  for (let cycle = 0; cycle < 4; cycle++) {
    rmSync(join(bot.root, LOCK), { force: true });
    await bot.begin();
  }
  expect(await bot.items()).toEqual(["parked a"]);
  bot.at(300);
  await bot.check();
  await bot.call("items retry a");
  await bot.call("watchdog");
  expect(await bot.outages()).toEqual([]);
});

test("check.parallel runs heartbeats at once, and keeps their order", async () => {
  const bot = clockedBot({ check: { parallel: 2 }, scripts: { timeout_seconds: 10 } });
  bot.script("heartbeat.d/20-slow", `until [ -e ../last ]; do sleep 0.02; done; echo '{"key":"slow"}'`);
  bot.script("heartbeat.d/30-quick", `echo '{"key":"quick"}'`);
  bot.script("heartbeat.d/40-last", "touch ../last");
  expect((await bot.begin()).json.items.map(({ key }) => key)).toEqual(["slow", "quick"]);
});

test("a heartbeat that asks for a wake does not start one check after another", async () => {
  const bot = sleepingBot();
  bot.at((Date.now() - START) / 60_000);
  bot.script("heartbeat.d/20-eager", '"$OPSBOT_CORE" nudge --now >../said');
  await bot.check();
  expect(bot.read("../said")).toContain("another check");
  expect(bot.exists(".git/opsbot/check.flag")).toBe(false);
});

import { hostname } from "node:os";
import { expect, test } from "vitest";
import { makeBot } from "../../support/bot.ts";
import { addChannel, addHerdr, logCycle } from "../../support/liveness.ts";

const alertsIn = (messages) => messages().filter(({ event }) => event !== "recovery");

test("a loop inside its limit is left alone, without a look at the agent", async () => {
  const bot = makeBot();
  const messages = addChannel(bot);
  const { herdr } = await addHerdr(bot);
  logCycle(bot, 40);
  expect(await bot.cli("watchdog")).toMatchObject({ code: 0, stdout: "ok · the last cycle was 40 min ago\n" });
  expect([messages(), herdr.requests, bot.exists("logs/outages.jsonl")]).toEqual([[], [], false]);
});

test("silence is one outage and one message, and a cycle ends it", async () => {
  const bot = makeBot({ timezone: "Asia/Tokyo" });
  const messages = addChannel(bot);
  const { agent } = await addHerdr(bot);
  agent.status = "blocked";
  logCycle(bot, 90);
  const runs = await Promise.all([1, 2, 3].map(() => bot.cli("watchdog")));
  expect(runs.map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  expect((await bot.cli("watchdog")).code).toBe(0);

  expect(messages()).toHaveLength(1);
  const [title, since, cause, tried, next] = messages()[0].text.split("\n");
  expect(title).toBe(`[ops] ops on ${hostname()}: the loop has stopped`);
  expect(since).toMatch(/^Since: \d{4}-\d\d-\d\d \d\d:\d\d Asia\/Tokyo \(1 h 30 min\)$/);
  expect(cause).toMatch(/^Cause: .*dialog/);
  expect(tried).toMatch(/^Tried: nothing was typed/);
  expect(next).toMatch(/^Next: .*answer the dialog/);
  const started = bot.jsonl("logs/cycle.jsonl")[0].at;
  expect(bot.jsonl("logs/outages.jsonl")).toMatchObject([{ outcome: "outage", kind: "stopped", started, ended: null }]);

  logCycle(bot, 0);
  await bot.cli("watchdog");
  expect(bot.jsonl("logs/outages.jsonl").slice(1)).toMatchObject([{ outcome: "outage-end", started }]);
  expect(alertsIn(messages)).toHaveLength(1);
});

test("an outage that nobody could be told of is recorded, exits 1, and is told when a script works", async () => {
  const bot = makeBot();
  logCycle(bot, 90);
  expect(await bot.cli("watchdog")).toMatchObject({ code: 1, stdout: expect.stringContaining("escalate.d") });
  const messages = addChannel(bot, "10-chat", "[ -e up ] || { echo 'chat is down' >&2; exit 1; }");
  expect(await bot.cli("watchdog")).toMatchObject({ code: 1, stdout: expect.stringContaining("chat is down") });
  bot.write("up", "");
  expect((await bot.cli("watchdog")).code).toBe(0);
  expect([messages().length, bot.jsonl("logs/outages.jsonl").length]).toEqual([1, 1]);
});

test("a line dated in the future is not life", async () => {
  const bot = makeBot();
  const messages = addChannel(bot);
  logCycle(bot, 90);
  logCycle(bot, -600);
  await bot.cli("watchdog");
  expect(messages()).toHaveLength(1);
});

test("a herdr and a script that both hang do not hang it", async () => {
  const bot = makeBot({ scripts: { timeout_seconds: 8 } });
  addChannel(bot, "05-stuck", "sleep 600");
  const messages = addChannel(bot);
  const { herdr } = await addHerdr(bot);
  herdr.fault("ping", { drop: "hang", times: 9 });
  logCycle(bot, 90);
  expect(await bot.cli("watchdog")).toMatchObject({ code: 0, stdout: expect.stringContaining("timed out") });
  expect(messages()).toHaveLength(1);
});

test("a dry run shows the message and changes nothing", async () => {
  const bot = makeBot();
  const messages = addChannel(bot);
  logCycle(bot, 90);
  const result = await bot.cli("watchdog --dry-run");
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("would send:\n[ops] ops on") });
  expect([messages(), bot.exists("logs/outages.jsonl"), bot.exists(".git/opsbot")]).toEqual([[], false, false]);
});

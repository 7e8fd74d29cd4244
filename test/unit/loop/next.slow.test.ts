import { expect, test } from "vitest";
import { clockedBot, minute } from "../../support/clocked-bot.ts";

test("a wake during the work ends the cycle with next 0, and one before its check does not", async () => {
  const bot = clockedBot();
  expect(await bot.call("nudge --now")).toMatchObject({ code: 0, text: expect.stringContaining("the wake is kept") });
  bot.feed({ key: "a" });
  await bot.begin();
  expect((await bot.end()).json.next.seconds).toBe(180);

  // The clock stands still, so only their order can tell these two wakes apart.
  bot.feed({ key: "b" });
  await bot.begin();
  await bot.call("nudge --now");
  expect((await bot.end()).text).toMatch(/\nnext 0 arrived$/);
  expect(bot.log().at(-1).due).toBe(minute(0));
  expect((await bot.begin()).json.next.seconds).toBe(180);
});

test("a wake during a quiet check gives next 0 until the hour's wakes are used up", async () => {
  const bot = clockedBot({ liveness: { max_wakes_per_hour: 2 } });
  const begin = async () => (await bot.cli("cycle begin")).stdout.match(/next (\d+)/)?.[1] === "0";
  bot.script("heartbeat.d/20-chatty", '"$OPSBOT_CORE" nudge --now --reason again >&2');
  expect([await begin(), await begin(), await begin()]).toEqual([true, true, false]);
  expect((await bot.cli("watchdog --dry-run")).stdout).toContain('2 wakes in an hour, most from 20-chatty: "again"');
});

test("items that did not fit bring the next cycle at once", async () => {
  const bot = clockedBot();
  bot.feed(...["a", "b"].map((key) => ({ key, text: "x".repeat(20_000) })));
  await bot.begin();
  expect((await bot.end()).json.next).toEqual({ seconds: 0, reason: "arrived" });
  expect((await bot.begin()).text).toContain("key b");
});

test("the promise counts from when it is printed, after a slow push", async () => {
  const bot = clockedBot({ cadence: { cap: 1 }, liveness: { grace_minutes: 1 } });
  bot.git("init", "-q", "--bare", "../remote");
  bot.git("remote", "add", "origin", "../remote");
  bot.git("config", "remote.origin.receivepack", "sleep 3; git-receive-pack");
  await bot.cli("cycle begin");
  const { next } = JSON.parse((await bot.cli("nudge --json")).stdout);
  expect(Date.parse(next) - Date.parse(bot.log()[0].due)).toBeGreaterThanOrEqual(62_000);
});

test("cycle extend moves the lock's and the watchdog's limits", async () => {
  const bot = clockedBot();
  expect((await bot.call("cycle extend --for 3h")).code).toBe(1);
  bot.feed({ key: "a" });
  await bot.begin();
  expect((await bot.call("cycle extend --for 3h")).json).toEqual({ until: minute(180) });
  const state = async () => [
    (await bot.call("lock status")).json.state,
    (await bot.call("watchdog --dry-run")).json.opened.length,
  ];
  bot.at(179);
  expect(await state()).toEqual(["held", 0]);
  bot.at(180);
  expect(await state()).toEqual(["abandoned", 1]);
});

test("extensions end at max_extend_hours after the cycle's start, however many there are", async () => {
  const bot = clockedBot({ liveness: { max_extend_hours: 2 } });
  bot.feed({ key: "a" });
  await bot.begin();
  expect((await bot.call("cycle extend --for 90m")).json).toEqual({ until: minute(90) });
  bot.at(80);
  expect((await bot.call("cycle extend --for 90m")).json).toEqual({ until: minute(120) });
  bot.at(120);
  expect((await bot.call("cycle extend --for 1m")).code).toBe(1);
});

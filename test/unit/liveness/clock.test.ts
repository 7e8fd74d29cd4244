import { expect, onTestFinished, test, vi } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";
import { addChannel, addHerdr } from "../../support/liveness.ts";

/** A bot that cycled every 10 minutes up to minute 300. `step` sets the wall clock without moving the uptime. */
async function steppedBot() {
  const bot = clockedBot({ cadence: { cap: 600 }, liveness: { remind_minutes: 240 } });
  const messages = addChannel(bot);
  const { herdr, agent } = await addHerdr(bot);
  const lines = Array.from({ length: 30 }, (_, i) => ({
    at: new Date(Date.parse("2026-03-04T10:00:00Z") + i * 600_000),
    outcome: "nothing-new",
  }));
  bot.write("logs/cycle.jsonl", lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  bot.at(300);
  await bot.begin();
  const real = Date.now;
  onTestFinished(() => void vi.restoreAllMocks());
  const step = (minutes) => vi.spyOn(Date, "now").mockImplementation(() => real() + minutes * 60_000);
  const tick = async (...times) => {
    for (const minutes of times) {
      bot.at(minutes);
      await bot.call("nudge");
      agent.status = "idle";
      await bot.call("watchdog");
    }
    return [herdr.submitted.length, ...messages().map(({ event }) => event)];
  };
  return { bot, step, tick };
}

test("a step forward brings one nudge and, as the loop answers it, no alert", async () => {
  const { bot, step, tick } = await steppedBot();
  step(600);
  expect(await tick(901, 903, 905)).toEqual([1]);
  await bot.begin();
  expect(await tick(906, 912)).toEqual([1]);
});

test("after a step back, a dead loop's old lines do not pass for life", async () => {
  const { bot, step, tick } = await steppedBot();
  step(-200);
  expect(await tick(101, 103, 110)).toEqual([1]);
  expect(await tick(111, 120, 140)).toEqual([1, "alert"]);

  // Neither a further step nor a cycle that does not finish is a recovery.
  step(-195);
  await tick(146);
  bot.feed({ key: "a" });
  await bot.begin();
  expect(await tick(147)).toEqual([1, "alert"]);
});

test("an incident from before a step back ends with the next cycle, and not before", async () => {
  const { bot, step, tick } = await steppedBot();
  await tick(312, 314);
  step(-200);
  expect((await tick(115, 125)).slice(1)).toEqual(["alert"]);
  expect((await bot.begin()).code).toBe(0);
  expect((await tick(126)).slice(1)).toEqual(["alert", "recovery"]);
});

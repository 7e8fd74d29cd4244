import { expect, test } from "vitest";
import { clockedBot, minute } from "../../support/clocked-bot.ts";
import { addChannel, addHerdr } from "../../support/liveness.ts";

/** A bot whose first cycle, at minute 0, promised a wake at minute 10. */
async function watchedBot(settings = {}) {
  const bot = clockedBot(settings);
  const messages = addChannel(bot);
  const { herdr, agent } = await addHerdr(bot);
  await bot.begin();
  const at = (minutes, command = "watchdog") => {
    bot.at(minutes);
    return bot.call(command);
  };
  return { bot, at, herdr, agent, messages, heard: () => messages().map(({ event, cause }) => `${event} ${cause}`) };
}

test("overdue at 12, nudged at 12, told at 14; a changed cause and an unfinished cycle add nothing", async () => {
  const { bot, at, agent, heard, messages } = await watchedBot();
  expect((await at(11.9, "nudge")).json).toMatchObject({ reason: "active", next: minute(12) });
  expect((await at(12, "nudge")).json.outcome).toBe("prompted");
  await at(13.9);
  expect(heard()).toEqual([]);
  await at(14);
  agent.status = "blocked";
  await at(90);
  bot.feed({ key: "a" });
  await at(91, "cycle begin");
  await at(92);
  expect(heard()).toEqual(["alert unanswered"]);

  await at(95, "cycle end --records 1");
  await at(96);
  expect(heard()).toEqual(["alert unanswered", "recovery unanswered"]);
  expect(messages()[1]).toMatchObject({
    incident: messages()[0].incident,
    text: expect.stringContaining("after 1 h 25 min"),
  });
  expect(await bot.outages()).toMatchObject([{ started: minute(10), ended: minute(95) }]);
});

test("a dialog that is answered within a grace period is never told", async () => {
  const { bot, at, agent, heard } = await watchedBot();
  bot.feed({ key: "a" });
  await at(10, "cycle begin");
  for (const [minutes, status] of [
    [12, "blocked"],
    [14, "working"],
    [16, "blocked"],
    [17.9, "blocked"],
  ]) {
    agent.status = status;
    await at(minutes);
  }
  expect(heard()).toEqual([]);
  await at(18);
  expect(heard()).toEqual(["alert dialog"]);
});

test("paused time brings no cycle, nudge, alert or outage, and the pause expires", async () => {
  const { bot, at, herdr, heard } = await watchedBot();
  await at(5, "pause --for 2h --reason moving");
  expect(await at(10, "cycle begin")).toMatchObject({
    code: 30,
    text: expect.stringMatching(/^wait · paused .*moving/),
  });
  await at(124, "nudge --now");
  await at(124);
  await at(125);
  expect([herdr.submitted, heard()]).toEqual([[], []]);
  expect((await at(125, "nudge")).json.outcome).toBe("prompted");
  expect((await at(126, "cycle begin")).code).toBe(0);
  expect(await bot.outages()).toEqual([]);
});

test("a pause cuts an outage in two", async () => {
  const { bot, at, heard } = await watchedBot();
  await at(60);
  await at(70, "pause");
  await at(80);
  await at(100, "resume");
  await at(101);
  await at(105, "cycle begin");
  expect(await bot.outages()).toMatchObject([
    { started: minute(10), ended: minute(70) },
    { started: minute(100), ended: minute(105) },
  ]);
  expect(heard()).toEqual(["alert silent"]);
});

test("an input must fail twice and for long enough, and a failed begin script does not mend it", async () => {
  const { bot, at, heard } = await watchedBot({ cadence: { quiet_working: 2700 } });
  const cycle = async (minutes) => {
    await at(minutes, "cycle begin");
    await bot.end();
    await bot.call("watchdog");
  };
  bot.script("heartbeat.d/20-mail", "exit 1");
  await cycle(1);
  await at(40);
  expect(heard()).toEqual([]);
  await cycle(41);
  bot.script("cycle.d/begin/10-sync", "exit 1");
  await cycle(42);
  expect(heard()).toEqual(["alert input-failing"]);
  for (const script of ["cycle.d/begin/10-sync", "heartbeat.d/20-mail"]) bot.script(script, "true");
  await cycle(43);
  expect(heard()).toEqual(["alert input-failing", "recovery input-failing"]);
});

test("without recovery notices, only a channel that missed the alert gets the summary", async () => {
  const { bot, at, heard } = await watchedBot({ liveness: { notify_recovery: false, remind_minutes: 30 } });
  const late = addChannel(bot, "20-late", "[ -e up ] || exit 1");
  await at(60);
  await at(90);
  await at(91, "cycle begin");
  bot.write("up", "");
  await at(92);
  await at(93);
  expect(heard()).toEqual(["alert silent", "reminder silent"]);
  expect(late()).toMatchObject([{ event: "recovery", text: expect.stringContaining("over before the alert") }]);
});

test("escalate sends a key once an hour, without secrets, and keeps what it cannot send", async () => {
  const { bot, at, messages } = await watchedBot({ liveness: { watchdog_minutes: 999 } });
  bot.write("../home/.config/opsbot/ops.env", "TOKEN=hunter2hunter2\n", 0o600);
  for (const minutes of [0, 59, 60]) await at(minutes, `escalate --key vpn at ${minutes} hunter2hunter2`);
  expect(messages().map(({ text }) => text.replace(/ on .*:/, ":"))).toEqual([
    "[ops] ops: at 0 [TOKEN]",
    "[ops] ops: at 60 [TOKEN]",
  ]);

  addChannel(bot, "10-chat", "[ -e up ] || exit 1");
  expect((await bot.cli("escalate", { input: "from stdin\n" })).code).toBe(1);
  bot.write("up", "");
  await at(61);
  expect(messages()[2].text).toMatch(/: from stdin$/);
});

import { rmSync, utimesSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { awaitWake } from "../../../src/liveness/nudge/unit.ts";
import { openBot } from "../../../src/state/bot/open.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { MINUTE } from "../../../src/system/time.ts";
import { clockedBot, LOCK, minute, START } from "../../support/clocked-bot.ts";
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
  const branchLock = `.git/${bot.read(".git/HEAD").trim().replace("ref: ", "")}.lock`;
  return {
    bot,
    at,
    herdr,
    agent,
    messages,
    heard: () => messages().map(({ event, cause }) => `${event} ${cause}`),
    breakCommits: () => bot.write(branchLock, ""),
    mendCommits: () => rmSync(bot.path(branchLock)),
  };
}

test("a bare check is logged as one, and is no life to the watchdog, the nudge, status, report or the pack", async () => {
  const { bot, at, heard } = await watchedBot();
  await at(60);
  expect((await at(61, "check")).code).toBe(0);
  await at(62);
  expect([heard(), bot.log().map(({ by }) => by)]).toEqual([["alert silent"], ["agent", "hand"]]);
  expect(await bot.outages()).toMatchObject([{ ended: null }]);
  expect((await bot.call("nudge --dry-run")).json.outcome).toBe("prompted");
  expect((await bot.call("status")).json.details.lastCycle.at).toBe(minute(0));
  expect((await bot.call("report")).json.cycles).toBe(1);
  expect((await bot.call("cold-start")).text).toContain("1 check: 1 nothing new");
});

test("a bare check answers no wake, and is the agent's only inside its living cycle", async () => {
  const { bot, at, agent } = await watchedBot();
  agent.status = "working";
  await at(1, "nudge --now");
  await at(2, "check");
  expect((await bot.call("status")).json.details.wakes.waiting).toBe(1);
  bot.feed({ key: "a" });
  await at(3, "cycle begin");
  await at(4, "check");
  await at(200, "check");
  expect(bot.log().map(({ by }) => by)).toEqual(["agent", "hand", "agent", "agent", "hand"]);
});

test("cycles whose commits fail end no outage, earn no nudge, and are told of once", async () => {
  const { bot, at, herdr, heard, messages, breakCommits, mendCommits } = await watchedBot({
    liveness: { remind_minutes: 100 },
  });
  await at(60);
  breakCommits();
  for (const minutes of [61, 91, 121, 151, 181]) {
    expect((await at(minutes, "cycle begin")).code).toBe(20);
    await bot.end();
    await at(minutes + 1, "nudge");
    await at(minutes + 1);
  }
  expect([heard(), herdr.submitted]).toEqual([["alert silent", "alert input-failing"], []]);
  expect(messages()[1].text).toContain("committing the logs keeps failing");
  await at(182, "check --no-commit");
  await at(182);
  expect([heard().length, await bot.outages()]).toMatchObject([2, [{ ended: null }]]);

  mendCommits();
  await at(185, "cycle begin");
  expect(bot.git("status", "--porcelain", "logs")).toBe("");
  await at(186);
  expect(heard().slice(2)).toEqual(["recovery silent", "recovery input-failing"]);
  expect(await bot.outages()).toMatchObject([{ ended: minute(185) }]);
});

test("a running loop whose commits fail is never called stopped", async () => {
  const { bot, at, heard, breakCommits } = await watchedBot();
  breakCommits();
  for (const minutes of [10, 50, 90, 130]) {
    await at(minutes, "cycle begin");
    await bot.end();
    await at(minutes + 1);
  }
  expect([heard(), await bot.outages()]).toEqual([["alert input-failing"], []]);
});

test("a line that is logged and not yet committed ends nothing", async () => {
  const { bot, at, heard } = await watchedBot();
  await at(60);
  bot.write(LOCK, JSON.stringify({ pid: "", session: "me", started: minute(61) }));
  bot.write("logs/cycle.jsonl", `${bot.read("logs/cycle.jsonl")}{"at":"${minute(61)}","outcome":"nothing-new"}\n`);
  await at(61);
  expect([heard(), await bot.outages()]).toMatchObject([["alert silent"], [{ ended: null }]]);
  rmSync(bot.path(LOCK));
  await at(61);
  expect(heard()).toEqual(["alert silent", "recovery silent"]);
});

test.each([
  ["the loop prompt", (prompt) => prompt, "alert unanswered"],
  ["more than the loop prompt", (prompt) => `${prompt} and this`, "alert draft"],
])("an input box with %s in it", async (_, typed, told) => {
  const { bot, at, agent, heard } = await watchedBot();
  agent.draft = typed(JSON.parse(bot.read("opsbot.json")).loop.prompt);
  await at(60);
  expect(heard()).toEqual([told]);
});

test("a reminder keeps the next step when the cause is out of sight", async () => {
  const { bot, at, agent, messages } = await watchedBot({ liveness: { remind_minutes: 30 } });
  agent.status = "blocked";
  await at(60);
  agent.status = "working";
  bot.feed({ key: "a" });
  await at(89, "cycle begin");
  await at(90);
  const next = messages().map(({ text }) => text.split("\n").at(-1));
  expect(next).toEqual(Array(2).fill("Next: Open the agent's terminal and answer the dialog."));
});

test("a recovery says what is still wrong", async () => {
  const { bot, at, messages } = await watchedBot();
  await at(60);
  bot.script("heartbeat.d/20-mail", "exit 1");
  await at(61, "cycle begin");
  await bot.end();
  await at(62);
  expect(messages()[1].text).toMatch(
    /recovered .*\nWas: the loop has stopped\nStill wrong: the input 20-mail failed once$/,
  );
});

test("the first launch is no restart, and the second is", async () => {
  const bot = clockedBot({ runtime: { restart: { kind: "claude", args: [] } } });
  const { herdr, agent } = await addHerdr(bot, { timing: { enter: 0, launch: 0 } });
  bot.write("../bin/claude", "", 0o755);
  vi.stubEnv("PATH", `${bot.path("../bin")}:${bot.env.PATH}`);
  utimesSync(herdr.socket, 0, 0);
  const launch = async (gone) => {
    gone.exit();
    const { text } = await bot.call("nudge");
    return [text.split(" ")[0], (await bot.call("report")).json.restarts];
  };
  expect(await launch(agent)).toEqual(["started", 0]);
  expect(await launch(herdr.panes.at(-1))).toEqual(["restarted", 1]);
});

test("a waiting wake follows settings that are committed meanwhile", async () => {
  const { bot, at, herdr, agent } = await watchedBot();
  await at(1, "nudge --now");
  agent.status = "idle";
  expect((await at(2, "nudge --now")).json.reason).toBe("cooldown");
  const opened = await openBot(findRepo(bot.root, { now: () => START + 3 * MINUTE, readOnly: false }));
  bot.configure({ liveness: { wake_cooldown_minutes: 1 } });
  expect(await awaitWake(opened)).toMatchObject({ outcome: "prompted" });
  expect(herdr.submitted).toHaveLength(2);
});

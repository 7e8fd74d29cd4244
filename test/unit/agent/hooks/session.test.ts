import { rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { recordHook } from "../../../../src/agent/hooks/session.ts";
import { storedFacts } from "../../../../src/liveness/observe.ts";
import { withProgress } from "../../../../src/liveness/stalls/observe.ts";
import { openBot } from "../../../../src/state/bot/open.ts";
import { findRepo } from "../../../../src/system/git/repo.ts";
import { clockedBot, minute, START } from "../../../support/clocked-bot.ts";
import { addChannel, addHerdr } from "../../../support/liveness.ts";

/** A bot whose session `me`, in this process, is in a turn that began a cycle at minute 0. */
async function inTurn(...items) {
  const bot = clockedBot();
  vi.stubEnv("CLAUDE_PID", `${process.pid}`);
  const messages = addChannel(bot);
  const { agent } = await addHerdr(bot);
  const hook = async (minutes, hook_event_name, fields = {}, pid = `${process.pid}`) => {
    const opened = await openBot(findRepo(bot.root, { now: () => START + minutes * 60_000, readOnly: false }));
    const input = { hook_event_name, session_id: "me", transcript_path: bot.path("../transcript"), ...fields };
    return recordHook(opened, { client: "claude", pid, input });
  };
  const at = (minutes, command) => {
    bot.at(minutes);
    return bot.call(command);
  };
  const nudge = async (minutes, flags = "") => {
    const { json } = await at(minutes, `nudge${flags}`);
    if (json.outcome !== "prompted") return json.reason;
    agent.status = "idle";
    await hook(minutes, "UserPromptSubmit", { prompt: "Run a cycle." });
    return "prompted";
  };
  const heard = async (minutes) => {
    await at(minutes, "watchdog");
    return messages().map(({ event, cause }) => `${event} ${cause}`);
  };
  await hook(0, "UserPromptSubmit", { prompt: "/loop Run a cycle." });
  bot.feed(...items);
  await bot.begin();
  return { bot, agent, messages, hook, at, nudge, heard };
}

const armed = (...minutes) => ({
  session_crons: minutes.map((each) => ({ prompt: "wake", next_fire_at: START + each * 60_000 })),
});

test("server errors are retried after 2, 4 and 8 minutes, as one outage, and the items come back", async () => {
  const { bot, hook, at, nudge, heard } = await inTurn({ key: "a" });
  await hook(1, "StopFailure", { error: "server_error" });
  expect([await nudge(2.9), await heard(2.9)]).toEqual(["locked", []]);
  const seen = [await nudge(3)];
  for (const [failed, retry] of [
    [3.1, 7.1],
    [7.2, 15.2],
  ]) {
    await hook(failed, "StopFailure", { error: "server_error" });
    seen.push(await nudge(retry - 0.1, " --now"), await nudge(retry));
  }
  expect(seen).toEqual(["prompted", "backoff", "prompted", "backoff", "prompted"]);
  expect(await heard(15.2)).toEqual(["alert failed-turn"]);
  expect((await at(16, "cycle begin")).text).toContain("redelivered");
  await bot.end();
  expect(await bot.outages()).toMatchObject([{ kind: "failed-turn", started: minute(1), ended: minute(16) }]);
});

test("a usage limit is told once, waited out, and backed off from when its time was wrong", async () => {
  const { bot, hook, nudge, heard, messages } = await inTurn();
  const limit = { error: "rate_limit", last_assistant_message: "You've hit your limit · resets 1pm (UTC)" };
  await hook(1, "StopFailure", limit);
  expect(await heard(1)).toEqual(["alert plan-limit"]);
  expect(messages()[0].text).toContain("at 2026-03-04 13:00 UTC");
  expect([await nudge(179), await heard(179), await nudge(180)]).toEqual(["backoff", ["alert plan-limit"], "prompted"]);
  await hook(180.1, "StopFailure", limit);
  expect([await nudge(184), await nudge(184.1)]).toEqual(["backoff", "prompted"]);
  await hook(184.2, "StopFailure", limit);
  expect(await heard(190)).toEqual(["alert plan-limit", "alert plan-limit"]);
  expect(await bot.outages()).toMatchObject([{ kind: "plan-limit", ended: null }]);
});

test.each(["authentication_failed", "billing_error"])("%s is told at once, and not nudged", async (error) => {
  const { hook, nudge, heard } = await inTurn();
  await hook(1, "StopFailure", { error });
  expect([await heard(1), await nudge(60), await nudge(60, " --now")]).toEqual([
    ["alert refused"],
    "backoff",
    "backoff",
  ]);
});

test("running and background work keep the lock; a turn that ends with neither has failed", async () => {
  const { bot, hook, at } = await inTurn({ key: "a" });
  expect(await at(300, "cycle begin")).toMatchObject({
    code: 30,
    text: expect.stringContaining("is yours and still open"),
  });
  await hook(301, "Stop", { background_tasks: [{}] });
  await hook(302, "UserPromptSubmit", { prompt: "Run a cycle." });
  expect((await at(400, "cycle begin")).code).toBe(30);
  await hook(401, "Stop", armed(410));
  expect(await bot.outages()).toEqual([]);
  await hook(410, "Stop", armed());
  expect(await bot.outages()).toMatchObject([{ kind: "failed-turn" }]);
  expect([(await at(411, "lock status")).json.state, (await at(412, "lock status")).json.state]).toEqual([
    "held",
    "abandoned",
  ]);
});

test("background work keeps its cycle through a later failed turn, and revives a failed one", async () => {
  const { hook, at } = await inTurn({ key: "a" });
  await hook(1, "StopFailure", { error: "server_error" });
  await hook(2, "Stop", { background_tasks: [{}] });
  await hook(3, "StopFailure", { error: "server_error" });
  expect((await at(30, "cycle begin")).code).toBe(30);
});

test("an agent that was refused, and then started anew, is nudged after a grace period", async () => {
  const { hook, nudge } = await inTurn();
  await hook(1, "StopFailure", { error: "authentication_failed" });
  await hook(5, "SessionEnd", { reason: "prompt_input_exit" });
  await hook(6, "SessionStart", { source: "resume" }, `${process.ppid}`);
  expect([await nudge(7), await nudge(8)]).toEqual(["active", "prompted"]);
});

test("a person's prompt holds nudges and alerts for ten minutes; a wake-up or a notification does not", async () => {
  const { agent, hook, nudge, heard } = await inTurn();
  await hook(0, "Stop", armed(10));
  for (const prompt of ["wake", "<task-notification>done"]) await hook(11, "UserPromptSubmit", { prompt });
  agent.draft = "hm";
  expect(await nudge(12)).toBe("working");
  await hook(12, "Stop", armed(10));
  expect(await nudge(12)).toBe("draft");
  await hook(12, "UserPromptSubmit", { prompt: "What are you doing?" });
  await hook(12, "Stop", armed(10));
  expect([await heard(12), await heard(21), await nudge(21), await nudge(22)]).toEqual([[], [], "attended", "draft"]);
  expect([await heard(22), await heard(24)]).toEqual([[], ["alert draft"]]);
});

test("an interrupted cycle's items are parked", async () => {
  const { bot, hook } = await inTurn({ key: "a" });
  bot.write(
    "../transcript",
    JSON.stringify({ type: "user", timestamp: minute(1), message: { content: "[Request interrupted by user]" } }),
  );
  await hook(2, "UserPromptSubmit", { prompt: "Leave that." });
  expect(await bot.items()).toEqual(["parked a"]);
});

test("overdue counts from the armed wake, and a second one is an incident", async () => {
  const { hook, nudge, heard } = await inTurn();
  await hook(0, "Stop", armed(20, 40));
  expect([await heard(1), await heard(3)]).toEqual([[], ["alert extra-wakes"]]);
  await hook(4, "Stop", armed(20));
  expect(await heard(4)).toEqual(["alert extra-wakes", "recovery extra-wakes"]);
  expect([await nudge(21.9), await nudge(22)]).toEqual(["active", "prompted"]);
});

test("a Stop starts the jobs", async () => {
  const { bot, hook } = await inTurn();
  const flags = ["nudge", "watchdog"].map((job) => `.git/opsbot/${job}.flag`);
  for (const flag of flags) rmSync(bot.path(flag), { force: true });
  await hook(0, "Stop", armed(20));
  expect(flags.map(bot.exists)).toEqual([true, true]);
});

test.for([
  [9, true],
  [10, false],
])("with stall_minutes of %i, a prompt starts the watchdog: %s", async ([stall_minutes, starts]) => {
  const { bot, hook } = await inTurn();
  bot.configure({ liveness: { stall_minutes } });
  await hook(0, "Stop", armed(20));
  rmSync(bot.path(".git/opsbot/watchdog.flag"));
  await hook(20, "UserPromptSubmit", { prompt: "Run a cycle." });
  expect(bot.exists(".git/opsbot/watchdog.flag")).toBe(starts);
});

test("a turn that has no transcript yet is looked at again when it could have stalled", async () => {
  const { bot } = await inTurn();
  const opened = await openBot(findRepo(bot.root, { now: () => START + 1000, readOnly: false }));
  expect(withProgress(opened, storedFacts(opened)).sampleAt).toBe(START + 15 * 60_000);
});

test("only the loop's session counts, and it is followed across /clear", async () => {
  const { bot, hook } = await inTurn();
  const visit = (event) => hook(1, event, { session_id: "person", error: "rate_limit" }, `${process.ppid}`);
  expect([await visit("SessionStart"), await visit("StopFailure"), await visit("SessionEnd")]).toEqual(
    Array(3).fill("visitor"),
  );
  await hook(2, "SessionEnd", { reason: "clear" });
  expect(await hook(2, "SessionStart", { session_id: "cleared", source: "clear" })).toBe("loop");
  expect(await bot.outages()).toEqual([]);
  await hook(3, "SessionEnd", { session_id: "cleared", reason: "prompt_input_exit" });
  expect([await bot.outages(), await visit("SessionStart")]).toMatchObject([[{ kind: "session-ended" }], "unclaimed"]);
});

test("a wake or a nudge goes through to an agent that works only in the background", async () => {
  const { agent, hook, nudge } = await inTurn();
  agent.screen = agent.draw();
  agent.status = "working";
  expect(await nudge(1, " --now")).toBe("working");
  await hook(2, "Stop", { background_tasks: [{}] });
  expect(await nudge(3)).toBe("prompted");
  agent.status = "working";
  await hook(4, "Stop", { background_tasks: [{}] });
  expect(await nudge(55)).toBe("prompted");
});

import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { budgetHandler } from "../../../../src/agent/budget/handler.ts";
import { dispatch } from "../../../../src/agent/hooks/dispatch.ts";
import { MINUTE } from "../../../../src/system/time.ts";
import { nextMidnight } from "../../../../src/system/zone.ts";
import { clockedBot, minute, START } from "../../../support/clocked-bot.ts";
import { addChannel, addHerdr } from "../../../support/liveness.ts";

/** A bot at 10:00 UTC, whose session has begun a cycle on one item. */
async function inCycle(settings, client = "claude") {
  const bot = clockedBot({ loop: { prompt: "cycle" }, ...settings });
  const messages = addChannel(bot);
  const { agent, herdr } = await addHerdr(bot);
  const transcript = join(bot.scratch, "me.jsonl");
  let minutes = 0;
  let answers = 0;
  const at = (later) => bot.at((minutes = later));
  const spend = (input_tokens) => {
    const message = { id: `m${++answers}`, usage: { input_tokens, output_tokens: 0 } };
    appendFileSync(transcript, `${JSON.stringify({ type: "assistant", timestamp: minute(minutes), message })}\n`);
  };
  const hook = async (hook_event_name, more = {}, from = "claude") => {
    const input = { hook_event_name, session_id: "me", transcript_path: transcript, ...more };
    const now = () => START + minutes * MINUTE;
    const call = { hook: { client: from, pid: "", input }, folder: bot.root, scope: "project", now, forLoop: true };
    const { answer, faults } = await dispatch(call, { loop: [budgetHandler], monitors: [] });
    expect(faults).toEqual([]);
    return answer.stop ?? answer.deny ?? answer.block;
  };
  spend(1);
  await hook("UserPromptSubmit", { prompt: "cycle" });
  bot.feed({ key: "one" });
  await bot.begin();
  return {
    ...bot,
    at,
    spend,
    hook,
    agent,
    herdr,
    transcript,
    tool: (more = {}) => hook("PreToolUse", { tool_name: "Bash", ...more }, client),
    nudge: async () => (await bot.call("nudge")).json,
    async told() {
      await bot.call("watchdog");
      return messages().map(({ event, cause }) => `${event} ${cause}`);
    },
  };
}

test.each(["agent", "systemd"])(
  "a spent day holds until local midnight, and is no outage, on the %s clock",
  async (clock) => {
    const loop = { prompt: "cycle", clock };
    const bot = await inCycle({ loop, timezone: "Europe/Berlin", budget: { tokens_per_day: 1000 } });
    bot.spend(850);
    expect([await bot.tool(), await bot.tool()]).toEqual([undefined, undefined]);
    bot.spend(149);
    expect(await bot.tool({ agent_id: "sub" })).toMatch(/spent.*2026-03-05 00:00 Europe\/Berlin/);
    expect(await bot.tool({ session_id: "a-person" })).toBeUndefined();
    expect(await bot.hook("UserPromptSubmit", { prompt: "cycle" })).toMatch(/spent/);
    const once = ["alert escalate", "alert budget-spent"];
    expect(await bot.told()).toEqual(once);

    bot.at(779);
    expect(await bot.nudge()).toMatchObject({ reason: "budget", next: minute(780) });
    expect((await bot.told()).filter((each) => !each.includes("check"))).toEqual(once);
    bot.at(780);
    expect((await bot.told()).filter((each) => !each.includes("check"))).toEqual([...once, "recovery budget-spent"]);
    expect(await bot.nudge()).toMatchObject({ outcome: "prompted" });
    expect(await bot.hook("UserPromptSubmit", { prompt: "cycle" })).toBeUndefined();
    expect(await bot.tool()).toBeUndefined();
    await bot.begin();
    expect((await bot.call("items list")).json).toMatchObject([{ state: "open", attempts: 1 }]);
    expect(await bot.outages()).toEqual([]);
  },
);

test("report counts a stop by the budget as paused time, up to its lift", async () => {
  const bot = await inCycle({ budget: { tokens_per_day: 1000 } });
  bot.spend(1000);
  await bot.tool();
  bot.at(300);
  await bot.call("budget lift");
  await bot.begin();
  await bot.end();
  bot.at(301);
  expect((await bot.call("report")).json).toMatchObject({
    outages: [],
    pauses: [{ started: minute(0), ended: minute(300) }],
  });
});

test("budget lift allows so much more, or the rest of the day", async () => {
  const bot = await inCycle({ budget: { tokens_per_day: 1000 } });
  const goesOn = async () => !((await bot.hook("UserPromptSubmit", { prompt: "cycle" })) ?? (await bot.tool()));
  bot.spend(2999);
  expect(await goesOn()).toBe(false);
  expect((await bot.call("budget lift --tokens 500")).json).toMatchObject({ limit: 3500 });
  expect(await goesOn()).toBe(true);
  bot.spend(500);
  expect((await bot.call("budget status")).json).toMatchObject({ state: "spent", today: 3500 });
  await bot.call("budget lift");
  bot.spend(1e6);
  expect(await goesOn()).toBe(true);
  bot.at(24 * 60);
  bot.spend(1000);
  expect(await goesOn()).toBe(false);
});

test("a cycle over its limit is parked, and its turn stays stopped until the next real prompt", async () => {
  const bot = await inCycle({ budget: { tokens_per_cycle: 1000 } }, "codex");
  bot.spend(1000);
  expect(await bot.tool()).toMatch(/over the limit/);
  expect(await bot.items()).toEqual(["parked one"]);
  bot.agent.status = "working";
  expect(await bot.nudge()).toMatchObject({ outcome: "interrupted" });
  await bot.nudge();
  expect(bot.herdr.typed).toMatchObject([{ keys: ["esc"] }]);

  expect(await bot.tool()).toMatch(/over the limit/);
  expect(await bot.hook("UserPromptSubmit", { prompt: "<task-notification>" })).toMatch(/over the limit/);
  bot.at(3);
  expect(await bot.told()).toEqual(["alert parked"]);
  expect(await bot.nudge()).toMatchObject({ outcome: "prompted" });
  await bot.hook("UserPromptSubmit", { prompt: "cycle" });
  expect(await bot.tool()).toBeUndefined();
});

test("a new agent's first turn is not stopped for what the last one spent", async () => {
  const bot = await inCycle({ budget: { tokens_per_cycle: 1000 } });
  bot.spend(1000);
  expect(await bot.tool()).toMatch(/over the limit/);
  await bot.hook("SessionEnd");
  bot.at(5);
  const restarted = { session_id: "next", transcript_path: join(bot.scratch, "next.jsonl") };
  await bot.hook("UserPromptSubmit", { prompt: "cycle", ...restarted });
  vi.stubEnv("CLAUDE_CODE_SESSION_ID", "next");
  bot.feed({ key: "two" });
  await bot.begin();
  expect(await bot.tool(restarted)).toBeUndefined();
});

test("usage that cannot be read is told, and stops nothing", async () => {
  const bot = await inCycle({ budget: { tokens_per_day: 1000 } });
  rmSync(bot.transcript);
  expect(await bot.tool()).toBeUndefined();
  expect((await bot.call("budget status")).text).toMatch(/^unknown · at least /);
  await bot.told();
  bot.at(2);
  expect(await bot.told()).toEqual(["alert usage-unknown"]);
});

test("the launcher is asked to start Node for each call only while there is a budget", async () => {
  const bot = await inCycle({ budget: { tokens_per_day: 1000 } });
  expect(bot.exists(".git/opsbot/gate/every-call")).toBe(true);
  bot.write("opsbot.json", JSON.stringify({ ...JSON.parse(bot.read("opsbot.json")), budget: {} }));
  bot.git("commit", "-qm", "Drop the budget", "opsbot.json");
  await bot.tool();
  expect(bot.exists(".git/opsbot/gate/every-call")).toBe(false);
});

test.each([
  ["2026-03-28T23:30:00Z", "Europe/Berlin", "2026-03-29T22:00:00Z"],
  ["2026-09-05T12:00:00Z", "America/Santiago", "2026-09-06T04:00:00Z"],
  ["2026-03-04T00:00:00Z", "UTC", "2026-03-05T00:00:00Z"],
])("the day around %s ends in %s at %s", (time, zone, end) => {
  expect(nextMidnight(Date.parse(time), zone)).toBe(Date.parse(end));
});

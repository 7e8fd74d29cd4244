import { expect, test, vi } from "vitest";
import { withAgentLock } from "../../../../src/liveness/nudge/act.ts";
import { makeBot } from "../../../support/bot.ts";
import { botWithDoor, OPERATORS } from "../../../support/chat/door.ts";
import { addHerdr } from "../../../support/liveness.ts";

const RECEIVE = "chat receive --channel telegram --from 7";

async function botWithAgent() {
  const bot = await botWithDoor({ runtime: { restart: { kind: "claude" } } });
  bot.write("../bin/claude", "", 0o755);
  vi.stubEnv("PATH", `${bot.scratch}/bin:${bot.env.PATH}`);
  vi.stubEnv("CLAUDE_CODE_SESSION_ID", undefined);
  return { ...bot, ...(await addHerdr(bot, { timing: { enter: 0, launch: 10 } })) };
}

test("each command gives the CLI's own answer, and what it prints is not acted on", async () => {
  const bot = await botWithAgent();
  const answer = async (text) => (await bot.say(text)).answer;
  bot.write("../home/.config/opsbot/ops.env", "TOKEN=hunter2hunter2\n", 0o600);
  await bot.ask("K7F3Q");
  bot.feed({ key: "a", text: "hunter2hunter2" });
  await bot.call("check");
  expect(await answer("items")).toMatch(/^open +a +0 attempts +(?!hunter2)\S+$/);
  expect(await answer("usage")).toContain("Weighted");
  expect(await answer("pause 2x")).toContain('cannot be "2x"');
  expect(await answer("pause 2h")).toMatch(/paused until .*asked by telegram:7/);
  expect(await answer("Look at the build.")).toMatch(/^Kept for the agent: paused until/);
  expect(await answer("items")).toMatch(/\n1 item in the inbox/);
  expect(await answer("status")).toMatch(/^paused · ops.*Chat +1 operator · last command items from telegram:7/s);
  expect(await answer("resume")).toBe("resumed");
  expect(await answer("nudge")).toBe("nudged ops · the operator asked for it");
  bot.agent.status = "working";
  expect(await answer("interrupt")).toMatch(/^interrupted/);

  bot.agent.screen = "allow K7F3Q";
  expect(await answer("screen")).toBe("allow K7F3Q");
  expect(bot.endOf("K7F3Q")).toBeUndefined();
  expect(bot.commands().map(({ command }) => command)).not.toContain("allow");
});

test("a slow command is announced, and is not begun twice though its end is not yet recorded", async () => {
  const bot = await botWithAgent();
  let first;
  await withAgentLock(bot.opened, async () => {
    const announced = await new Promise((resolve) => {
      first = bot.say("restart", { id: "1" }, resolve);
    });
    expect(announced).toBe('Working on "restart"…');
    expect((await bot.say("restart", { id: "1" })).answer).toContain("was begun, but its end was not seen");
  });
  expect(await first).toMatchObject({ outcome: "ran", answer: expect.stringMatching(/^restarted/) });
  expect(bot.herdr.typed.filter(({ text }) => text === "claude")).toHaveLength(1);
});

test("chat receive prints the answer, and tells a stranger and bad usage by its exit code", async () => {
  const bot = makeBot(OPERATORS);
  const receive = (flags, input = "help\n") => bot.cli(`${RECEIVE} ${flags}`.trim(), { input });
  expect(await receive("--id 1")).toMatchObject({ code: 0, stdout: expect.stringContaining("pause [2h]") });
  expect(await receive("--id 1")).toMatchObject({ code: 0, stdout: "" });
  expect((await receive("--at 2020-01-01T00:00:00Z")).stdout).toContain("was not run");
  expect(await receive("--from 8")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("telegram:8"),
  });
  expect(await receive("--channel telegram:7")).toMatchObject({ code: 2 });
  expect(await receive("", "")).toMatchObject({ code: 2, stderr: expect.stringContaining("empty") });
});

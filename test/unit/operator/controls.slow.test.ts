import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sessions } from "../../../src/state/sessions.ts";
import { identify, ownIdentity } from "../../../src/system/process/identity.ts";
import { makeBot } from "../../support/bot.ts";
import { addChannel, addHerdr, logCycle } from "../../support/liveness.ts";

const AGENT = { env: { CLAUDE_CODE_SESSION_ID: "s-1" } };

/** A bot under herdr, whose agent is working on an item. */
async function setUp() {
  const bot = makeBot({ runtime: { restart: { kind: "claude" } } });
  bot.write("../bin/claude", "", 0o755);
  bot.env.PATH = `${bot.scratch}/bin:${bot.env.PATH}`;
  const { herdr, agent } = await addHerdr(bot, { timing: { enter: 0, launch: 10 } });
  const json = async (words) => JSON.parse((await bot.cli(`${words} --json`)).stdout);
  await bot.cli("emit --key first --text Hello --no-wake");
  expect(await bot.cli("cycle begin", AGENT)).toMatchObject({ code: 10 });
  agent.status = "working";
  return { bot, herdr, agent, json };
}

test("interrupt presses Esc once, frees the lock, and the item comes back however often that happens", async () => {
  const { bot, herdr, agent, json } = await setUp();
  for (let round = 0; round < 3; round++) {
    agent.status = "working";
    expect(await json("interrupt")).toMatchObject({ outcome: "interrupted" });
    expect(await json("lock status")).toEqual({ state: "free" });
    expect((await bot.cli("cycle begin", AGENT)).stdout).toMatch(/redelivered.*Hello/s);
  }
  expect(await json("interrupt")).toMatchObject({ outcome: "no-turn" });
  expect(herdr.typed).toEqual(Array(3).fill({ pane: agent.id, keys: ["esc"] }));
});

const QUESTION = " Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n Esc to cancel";
const LIMIT_MENU =
  " What do you want to do?\n ❯ 1. Stop and wait for limit to reset\n   2. Upgrade your plan\n\n Esc to cancel";

test.each([
  ["a question that only a killed client's turn could have asked", QUESTION, "running", "another-boot:1:1:1", 1],
  ["the menu that a turn left at a usage limit", LIMIT_MENU, "ended", ownIdentity(), 0],
])("interrupt presses no key at %s", async (_, screen, state, process, code) => {
  const { bot, herdr, agent } = await setUp();
  const repo = { root: bot.root, gitDir: bot.path(".git"), stateDir: join(bot.root, ".git/opsbot") };
  sessions.write(repo as never, { loop: { id: "s-1", process, turn: { state, at: Date.now() } }, others: [] } as never);
  Object.assign(agent, { status: "blocked", screen });
  expect(await bot.cli("interrupt")).toMatchObject({ code });
  expect(herdr.typed).toEqual([]);
});

test("a pause holds, and says so, when its turn cannot be interrupted", async () => {
  const { bot, herdr, json } = await setUp();
  herdr.fault("agent.send_keys", { error: "internal_error" });
  const paused = await bot.cli("pause --interrupt");
  expect(paused).toMatchObject({ code: 1, stdout: "paused until resumed\n" });
  expect(paused.stderr).toContain("Cannot interrupt the turn");
  expect(await json("lock status")).toMatchObject({ state: "held" });
});

test.each([
  ["restart", "claude --resume s-1"],
  ["restart --fresh", "claude"],
])("%s replaces the pane, runs %s and prompts it", async (words, command) => {
  const { herdr, agent, json } = await setUp();
  expect(await json(words)).toMatchObject({ outcome: "started", ended: true, prompted: true });
  expect(herdr.panes).not.toContain(agent);
  expect(herdr.typed[1]).toMatchObject({ text: command });
});

test("stop ends a command that ignores signals, and only start undoes it", async () => {
  const { bot, herdr, agent, json } = await setUp();
  const messages = addChannel(bot);
  const script = `setsid sh -c 'trap "" TERM HUP; echo $$; exec sleep 100' & wait`;
  const client = spawn("sh", ["-c", script], { cwd: bot.root });
  onTestFinished(() => void client.kill("SIGKILL"));
  const command = Number(String(await once(client.stdout, "data")));
  agent.pid = client.pid;
  logCycle(bot, 600);

  expect(await json("stop --reason holiday")).toEqual({ stopped: true, ended: true, reason: "holiday" });
  expect(identify(command)).toBeUndefined();
  for (const words of ["resume", "pause --for 1s", "restart"]) expect(await bot.cli(words)).toMatchObject({ code: 1 });
  for (const words of ["nudge", "nudge --force"]) expect(await json(words)).toMatchObject({ reason: "paused" });
  await bot.cli("watchdog");
  expect(await bot.cli("cycle begin")).toMatchObject({ code: 30 });
  expect(await bot.cli("status")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^stopped .*until started/) });
  expect([herdr.panes, messages()]).toEqual([[], []]);

  expect(await json("start")).toMatchObject({ outcome: "started", prompted: true });
  expect((await bot.cli("cycle begin", AGENT)).stdout).toContain("Hello");
});

test("screen prints plain text without secrets", async () => {
  const { bot, agent } = await setUp();
  bot.write(relative(bot.root, `${bot.env.HOME}/.config/opsbot/ops.env`), "TOKEN=correct-horse-battery\n");
  agent.screen = "\n\u001b[1mkey: correct-\u001b[0mhorse\n  -battery\u0007\n\n";
  expect((await bot.cli("screen")).stdout).toMatch(/^key: \[TOKEN\]\n {2}\[TOKEN\] ?\n$/);
});

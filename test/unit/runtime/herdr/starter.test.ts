import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { herdrRuntime } from "../../../../src/runtime/herdr/adapter.ts";
import { makeBot } from "../../../support/bot.ts";
import { startFakeHerdr } from "../../../support/fake-herdr.js";
import { openedBot, PATIENT } from "../../../support/runtime.ts";

const RESUME = { kind: "claude", args: ["--model", "a b"], session: "s-1" } as const;

async function setUp({ onTestFinished }, options = {}) {
  const bot = makeBot({ loop: { autocompact: "1M" } });
  bot.write("bin/claude", "", 0o755);
  const socket = `${bot.scratch}/herdr.sock`;
  Object.assign(bot.env, { PATH: bot.path("bin"), HERDR_SOCKET_PATH: socket });
  const herdr = await startFakeHerdr(socket, { timing: { launch: 10 }, ...options });
  onTestFinished(() => herdr.close());
  utimesSync(socket, 0, 0);
  return { bot, herdr, runtime: herdrRuntime(openedBot(bot), PATIENT) };
}

test("a gone agent is resumed in a pane of its own, once that pane's shell is ready", async (context) => {
  const { bot, herdr, runtime } = await setUp(context);
  herdr.addAgent({ name: "ops", cwd: bot.root }).exit();
  herdr.fault("agent.start", { error: "agent_pane_busy", times: 2 });
  expect(await runtime.start(RESUME)).toMatchObject({ outcome: "started", agent: { state: "idle" } });
  expect(herdr.typed).toEqual([{ pane: "w2:p1", text: "claude --resume s-1 --model a b" }]);
  const env = { PATH: bot.env.PATH, CLAUDE_CODE_AUTO_COMPACT_WINDOW: "1000000" };
  expect(herdr.panes[1]).toMatchObject({ name: "ops", cwd: bot.root, env });
});

test.for([{ restored: true }, { launchPending: true }, { name: undefined }])(
  "no second agent is started beside one with %o",
  async (fields, context) => {
    const { bot, herdr, runtime } = await setUp(context);
    herdr.addAgent({ name: "ops", cwd: bot.root, ...fields });
    expect(await runtime.start(RESUME)).toMatchObject({ outcome: "present" });
    expect(herdr.typed).toEqual([]);
  },
);

test("a new server is given time to list the agent that it resumes", async (context) => {
  const { bot, herdr, runtime } = await setUp(context);
  utimesSync(herdr.socket, new Date(), new Date(Date.now() + 60_000));
  herdr.fault("agent.list", {});
  herdr.fault("agent.list", { before: () => herdr.addAgent({ name: "ops", cwd: bot.root, restored: true }) });
  expect(await runtime.start(RESUME)).toMatchObject({ outcome: "present" });
  expect(herdr.typed).toEqual([]);
});

test("a session id that looks like an option is not passed on", async (context) => {
  const { herdr, runtime } = await setUp(context);
  await runtime.start({ kind: "claude", args: [], session: "--help" });
  expect(herdr.typed).toMatchObject([{ text: "claude" }]);
});

test("a missing client and herdr's refusal are both explained", async (context) => {
  const { herdr, runtime } = await setUp(context);
  const failure = (words) => ({ outcome: "failed", detail: expect.stringContaining(words) });
  expect(await runtime.start({ kind: "codex", args: [] })).toEqual(failure("codex is not on the bot's PATH"));
  herdr.fault("agent.start", { error: "agent_name_taken" });
  expect(await runtime.start(RESUME)).toEqual(failure("agent_name_taken"));
});

test("a start closes the shells that our earlier ones left, but not one in use, nor a person's", async (context) => {
  const { bot, herdr, runtime } = await setUp(context);
  herdr.addAgent({ name: "ops", cwd: bot.root }).exit();
  for (const pid of [process.pid, undefined, undefined]) {
    await runtime.start(RESUME);
    Object.assign(herdr.panes.at(-1), { pid }).exit();
  }
  expect(herdr.panes.map(({ id }) => id)).toEqual(["w1:p1", "w2:p1", "w4:p1"]);
});

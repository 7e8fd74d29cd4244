import { linkSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { herdrRuntime } from "../../../../src/runtime/herdr/adapter.ts";
import { runtimeFor } from "../../../../src/runtime/index.ts";
import { settingsSchema } from "../../../../src/settings/schema.ts";
import { installation } from "../../../../src/state/installation.ts";
import { BASE_SETTINGS, scratchFolder } from "../../../support/bot.ts";
import { startFakeHerdr } from "../../../support/fake-herdr.js";

const PATIENT = { look: 40_000, turn: 40_000, launch: 40_000 };

async function setUp(options = {}) {
  const scratch = scratchFolder();
  const [root, socket] = [join(scratch, "bot"), join(scratch, "herdr.sock")];
  mkdirSync(root);
  const settings = settingsSchema.parse(BASE_SETTINGS);
  const bot = { root, gitDir: root, stateDir: join(root, "state"), now: Date.now, readOnly: false, settings };
  installation.write(bot, { at: 0, environment: { HERDR_SOCKET_PATH: socket } });
  const herdr = await startFakeHerdr(socket, { timing: { enter: 0 }, ...options });
  onTestFinished(() => herdr.close());
  const add = (fields = {}) => herdr.addAgent({ name: "ops", cwd: root, ...fields });
  const runtime = herdrRuntime(bot, PATIENT);
  const expectRefusal = async (state) => {
    expect(await runtime.prompt("Go.")).toMatchObject({ outcome: "refused", agent: { state } });
    expect(herdr.typed).toEqual([]);
  };
  return { bot, herdr, add, runtime, expectRefusal, scratch };
}

describe("an idle agent", () => {
  test.each([
    ["0.8.2", "idle"],
    ["0.9.5", "done"],
    ["0.9.5", "unknown"],
    ["0.10.0-preview.1", "idle"],
  ])("on herdr %s with status %s gets the text verbatim", async (version, status) => {
    const { herdr, add, runtime } = await setUp({ version });
    add({ status, extra: { completion_seq: 3, tokens: { a: 1 } } });
    herdr.fault("ping", { extra: { novelty: true } });
    const text = '/loop "it\'s" 100% $HOME\n\tünï ❯';
    expect(await runtime.prompt(text)).toEqual({ outcome: "started" });
    expect(herdr.submitted).toEqual([text]);
  });

  test("is seen through the adapter that the settings name", async () => {
    const { bot, add } = await setUp();
    add();
    expect(await (await runtimeFor(bot)).look()).toEqual({
      state: "idle",
      detail: 'agent "ops" is idle in pane w1:p1',
    });
  });

  test("is not taken to have a draft by a faint placeholder", async () => {
    const { add, runtime } = await setUp();
    add({ draft: '\u001b[2mTry "fix the tests"\u001b[0m' });
    expect((await runtime.look()).state).toBe("idle");
  });

  test("gets no text with a control character in it", async () => {
    const { herdr, add, runtime } = await setUp();
    add();
    expect((await runtime.prompt("Go.\u001b[201~\r")).outcome).toBe("refused");
    expect(herdr.typed).toEqual([]);
  });
});

describe("nothing is typed", () => {
  test.each([
    ["working", { status: "working" }],
    ["dialog", { status: "blocked" }],
    ["dialog", { status: "blocked", launchPending: true }],
    ["dialog", { screen: "Limit reached\n❯ 1. Upgrade\n  2. Wait" }],
    ["launching", { launchPending: true }],
    ["launching", { restored: true }],
    ["draft", { draft: "half typed" }],
    ["unknown", { status: "unknown", screen: "" }],
    ["draft", { status: "pondering", draft: "half typed" }],
    ["unknown", { cwd: "/elsewhere" }],
    ["unknown", { screen: "" }],
    ["unknown", { suspended: true }],
  ])("and the agent is %s, given %j", async (state, fields) => {
    const { add, expectRefusal } = await setUp();
    add(fields);
    await expectRefusal(state);
  });

  test.each([
    ["ping", { drop: "close" }],
    ["ping", { raw: "HTTP/1.1 400\n" }],
    ["ping", { raw: '{"id":"opsbot","res' }],
    ["agent.get", { error: "server_unavailable" }],
    ["agent.get", { raw: '{"result":{"agent":{}}}\n' }],
    ["agent.read", { error: "never_heard_of" }],
    ["agent.prompt", { error: "invalid_request" }],
  ])("when %s meets %j", async (method, fault) => {
    const { herdr, add, expectRefusal } = await setUp();
    add();
    herdr.fault(method, fault);
    await expectRefusal("unreachable");
  });

  test.each(["0.8.1", "0.7.10", "nightly"])("on herdr %s", async (version) => {
    const { add, runtime, expectRefusal } = await setUp({ version });
    add();
    await expectRefusal("unreachable");
    expect((await runtime.look()).detail).toContain("0.8.2 or later");
  });

  test("when the socket is missing, or left behind by a dead server", async () => {
    const { herdr, scratch, expectRefusal } = await setUp();
    linkSync(herdr.socket, join(scratch, "stale"));
    await herdr.close();
    await expectRefusal("down");
    linkSync(join(scratch, "stale"), herdr.socket);
    await expectRefusal("down");
  });

  test.each(["ping", "agent.get", "agent.read"])("when %s hangs", async (method) => {
    const { bot, herdr, add } = await setUp();
    add();
    herdr.fault(method, { drop: "hang" });
    const { agent } = (await herdrRuntime(bot, { ...PATIENT, look: 100 }).prompt("Go.")) as { agent };
    expect(agent).toEqual({ state: "unreachable", detail: expect.stringContaining("in time") });
    expect(herdr.typed).toEqual([]);
  });

  test("when a dialog opens between the look and the prompt", async () => {
    const { herdr, add, expectRefusal } = await setUp();
    const agent = add();
    herdr.fault("agent.prompt", { before: () => Object.assign(agent, { status: "blocked" }) });
    await expectRefusal("dialog");
  });
});

describe("a prompt is sent once", () => {
  test("when it stalls, and the text left in the box holds the next one back", async () => {
    const { herdr, add, runtime } = await setUp({ timing: { enter: 0, stall: 20 } });
    add({ stalls: true });
    expect(await runtime.prompt("Go.")).toEqual({
      outcome: "unconfirmed",
      detail: expect.stringMatching(/agent_prompt_stalled.*unsent draft/),
    });
    expect(await runtime.prompt("Go.")).toMatchObject({ outcome: "refused", agent: { state: "draft" } });
    expect(herdr.typed).toHaveLength(1);
  });

  test.each([
    ["started", { drop: "close", acted: true }],
    ["unconfirmed", { drop: "close" }],
    ["unconfirmed", { error: "agent_prompt_failed" }],
    ["unconfirmed", { error: "never_heard_of" }],
  ])("and is %s after %j", async (outcome, fault) => {
    const { herdr, add, runtime } = await setUp();
    add();
    herdr.fault("agent.prompt", fault);
    expect((await runtime.prompt("Go.")).outcome).toBe(outcome);
    expect(herdr.requests.filter(({ method }) => method === "agent.prompt")).toHaveLength(1);
  });

  test("when the reply never comes", async () => {
    const { bot, herdr, add } = await setUp();
    add();
    herdr.fault("agent.prompt", { drop: "hang" });
    expect((await herdrRuntime(bot, { ...PATIENT, turn: 4000 }).prompt("Go.")).outcome).toBe("unconfirmed");
  });

  test("when the agent exits during the wait", async () => {
    const { add, runtime } = await setUp();
    const agent = add();
    agent.enter = () => agent.exit();
    expect(await runtime.prompt("Go.")).toEqual({
      outcome: "unconfirmed",
      detail: expect.stringMatching(/agent_not_running.*has no agent/),
    });
  });

  test("when the agent woke by itself just after the look", async () => {
    const { herdr, add, runtime } = await setUp();
    const agent = add();
    herdr.fault("agent.prompt", { before: () => Object.assign(agent, { status: "working" }) });
    expect((await runtime.prompt("Go.")).outcome).toBe("started");
    expect(herdr.typed).toHaveLength(1);
  });
});

describe("with the name lost", () => {
  async function seenThenLost() {
    const setup = await setUp();
    const agent = setup.add();
    await setup.runtime.look();
    agent.name = undefined;
    return { ...setup, agent };
  }

  test.each([false, true])("the remembered agent is preferred to its neighbour (moved: %s)", async (moved) => {
    const { herdr, add, agent, runtime } = await seenThenLost();
    add({ name: undefined });
    if (moved) agent.move();
    else agent.terminal = "term_after_restart";
    expect((await runtime.prompt("Go.")).outcome).toBe("started");
    expect(herdr.typed).toEqual([{ pane: agent.id, text: "Go." }]);
  });

  test.each([
    ["unknown", { cwd: "/elsewhere" }],
    ["unknown", { name: "other" }],
    ["gone", { name: "other", cwd: "/elsewhere" }],
  ])("it is %s when the remembered pane has %j", async (state, fields) => {
    const { agent, expectRefusal } = await seenThenLost();
    Object.assign(agent, fields);
    await expectRefusal(state);
  });

  test("an agent that exited is gone, and a newcomer in the checkout is not taken for it", async () => {
    const { add, agent, expectRefusal } = await seenThenLost();
    agent.exit();
    await expectRefusal("gone");
    add({ name: undefined });
    await expectRefusal("unknown");
  });

  test("and never seen, the one unnamed agent in the checkout is used, through a symlink too", async () => {
    const { bot, herdr, add, runtime, scratch } = await setUp();
    symlinkSync(bot.root, join(scratch, "link"));
    add({ name: "other" });
    add({ name: undefined, cwd: `${bot.root}-eu` });
    const ours = add({ name: undefined, cwd: join(scratch, "link") });
    expect((await runtime.prompt("Go.")).outcome).toBe("started");
    expect(herdr.typed).toEqual([{ pane: ours.id, text: "Go." }]);
  });

  test.each([
    ["gone", []],
    ["gone", [{ name: "other" }, { cwd: "/elsewhere" }]],
    ["unknown", [{}, {}]],
    ["unknown", [{ cwd: undefined }]],
  ])("and never seen, it is %s among %j", async (state, agents) => {
    const { add, expectRefusal } = await setUp();
    for (const fields of agents) add({ name: undefined, ...fields });
    await expectRefusal(state);
  });

  test("it is not gone when the list of agents cannot be had", async () => {
    const { herdr, expectRefusal } = await setUp();
    herdr.fault("agent.list", { error: "internal_error" });
    await expectRefusal("unreachable");
  });
});

test("a look succeeds when the pane cannot be saved", async () => {
  const { bot, add, runtime } = await setUp();
  mkdirSync(join(bot.stateDir, "pane.json"));
  add();
  expect((await runtime.look()).state).toBe("idle");
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answerHook } from "../../../../../monitors/tests/agent/hook.ts";
import { readMemory } from "../../../../../monitors/tests/agent/memory.ts";
import { packSections } from "../../../../../monitors/tests/agent/pack.ts";
import { pushHold } from "../../../../../monitors/tests/agent/protect.ts";
import { watcherFile } from "../../../../../monitors/tests/board/store.ts";
import { openProject } from "../../../../../monitors/tests/project.ts";
import { freshBoard } from "../../../../../monitors/tests/watch/fresh.ts";
import { ownIdentity } from "../../../../../src/monitor-api.ts";
import { makeBot } from "../../../../support/bot.ts";
import { addChannel } from "../../../../support/liveness.ts";
import { until } from "../../../../support/until.ts";

// With no watcher, a gate runs the checks itself. test/clients/ has the watcher.
vi.mock("../../../../../monitors/tests/watch/sessions.ts");

const PUSH = { tool_name: "Bash", tool_input: { command: "git push origin main" } };
const GATE = { protected_actions: [{ tool: "bash", command: "git push" }] };

/** A checkout whose one check fails as many tests as the file `failing` says. */
async function checkout({ inBot = false, backlog = 0, gate = GATE } = {}) {
  const bot = makeBot();
  for (const [name, value] of Object.entries(bot.env)) vi.stubEnv(name, value);
  for (const name of ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"]) vi.stubEnv(name, undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const script = 'read n <failing; echo "$n failed"; [ "$n" = 0 ]';
  const config = { name: "unit", baseline: ["sh", "-c", script], failed: "([1-9]\\d*) failed", gate };
  bot.write(".overwatch.json", JSON.stringify(config));
  const fail = (amount) => bot.write("failing", `${amount}\n`);
  fail(backlog);
  if (inBot) {
    bot.script("monitor.d/tests", "true");
    bot.git("add", ".overwatch.json");
    bot.git("commit", "-qm", "Add a check");
  }
  const messages = addChannel(bot);
  const opened = await openProject(bot.root, Date.now);
  const known = { repo: opened.bot, bot: inBot ? opened.bot : undefined };
  const project = await openProject(bot.root, Date.now, known);
  const runs = (amount) => {
    fail(amount);
    return freshBoard(project, 30_000);
  };
  await runs(backlog);
  const on = (hook_event_name, input = {}, more = {}) =>
    answerHook({
      client: "claude",
      pid: "",
      scope: "project",
      folder: bot.root,
      input: { hook_event_name, session_id: "one", ...input },
      ...known,
      ...more,
    });
  const stops = async (times, more = {}) => {
    const outcomes: string[] = [];
    while (outcomes.length < times) outcomes.push((await on("Stop", {}, more)).block ? "held" : "free");
    return outcomes.join(" ");
  };
  return { bot, project, fail, runs, on, stops, messages };
}

describe("delivery", () => {
  test("reaches each session and subagent once, however their hooks overlap", async () => {
    const { on, runs } = await checkout({ backlog: 1 });
    expect((await on("SessionStart")).context).toContain("backlog of 1 failure");
    await runs(2);
    const child = await on("PostToolUse", { agent_id: "child" });
    expect(child.context).toContain("Failing in unit");
    expect(child.context).not.toContain("has a backlog");
    const answers = await Promise.all([
      on("PreToolUse"),
      on("PostToolUse"),
      on("PostToolUse", {}, { scope: "global" }),
    ]);
    expect(answers.filter(({ context }) => context)).toHaveLength(1);
    expect((await on("SessionStart", { session_id: "two" })).context).toMatch(/Failing in unit.*has a backlog/s);

    const twins = ["project", "global"].map((scope) => on("SessionStart", { source: "compact" }, { scope }));
    expect((await Promise.all(twins)).flatMap(({ context }) => context ?? [])).toEqual([child.context]);
  });

  test("wakes an idle session through its latest waiter, and only for a regression", async () => {
    const { on, runs, project } = await checkout();
    const first = on("Idle");
    await until("it waits", () => readMemory(project, "one").waiter);
    const second = on("Idle");
    expect(await first).toEqual({});
    await on("Stop");
    await runs(1);
    expect((await second).wake).toContain("unit");
    expect((await on("UserPromptSubmit")).context).toBeUndefined();

    const third = on("Idle");
    await runs(0);
    await on("Stop");
    expect((await on("UserPromptSubmit")).context).toContain("unit");
    expect(await third).toEqual({});
  });

  test("no waiter outlives its client", async () => {
    const { on, project } = await checkout();
    const client = spawn("cat");
    const waiting = on("Idle", {}, { pid: String(client.pid) });
    await until("it waits", () => readMemory(project, "one").waiter);
    client.kill();
    await once(client, "exit");
    await on("SessionStart", { session_id: "two" });
    expect(await waiting).toEqual({});
  });
});

describe("stopping", () => {
  test("is held three times, and anew after progress or a prompt", async () => {
    const { on, fail, stops } = await checkout({ backlog: 1 });
    expect(await on("Stop")).toEqual({});
    fail(3);
    expect(await stops(2)).toBe("held held");
    fail(2);
    expect(await stops(3)).toBe("held held held");
    expect(await on("Stop")).toEqual({ notice: expect.stringContaining("Still failing in unit") });
    await on("UserPromptSubmit");
    expect(await stops(1)).toBe("held");
  });

  test("counts once where two entries fire", async () => {
    const { on, fail } = await checkout();
    fail(1);
    const holds: number[] = [];
    while (holds.length < 4) {
      const answers = await Promise.all(["project", "global"].map((scope) => on("Stop", {}, { scope })));
      holds.push(answers.filter(({ block }) => block).length);
    }
    expect(holds).toEqual([2, 2, 2, 0]);
  });

  test("in a bot, the operator is told once, and never for a visitor; the pack and the push follow", async () => {
    const { on, project, fail, runs, stops, messages } = await checkout({ inBot: true });
    expect(await on("Idle")).toEqual({});
    fail(1);
    const visitor = { role: "visitor", input: { hook_event_name: "Stop", session_id: "guest" } };
    expect(await stops(2, visitor)).toBe("held free");
    expect(messages()).toEqual([]);
    expect(await stops(4, { role: "loop" })).toBe("held held held free");
    await on("UserPromptSubmit");
    expect(await stops(1, { role: "loop" })).toBe("free");
    expect(messages()).toMatchObject([{ text: expect.stringContaining("stopped with tests failing") }]);

    expect(packSections(project)).toMatchObject([{ lines: [expect.any(String), expect.stringContaining("- unit:")] }]);
    expect(await pushHold(project)).toMatch(/git push is protected.*unit/);
    await runs(0);
    expect([packSections(project), await pushHold(project)]).toEqual([[], undefined]);
  });
});

describe("a protected action", () => {
  test("is judged afresh at each attempt, and other calls wait for no run", async () => {
    const { on, fail } = await checkout();
    fail(1);
    expect(await on("PreToolUse", { tool_name: "Bash", tool_input: { command: "git status" } })).toEqual({});
    expect(await on("PreToolUse", { ...PUSH, tool_name: "Edit" })).toEqual({});
    expect((await on("PreToolUse", PUSH)).deny).toContain("1 failed");
    expect((await on("PreToolUse", { tool_name: "BASH", tool_input: { cmd: "git push" } })).deny).toBeDefined();
    fail(0);
    expect((await on("PreToolUse", PUSH)).deny).toBeUndefined();
  });

  test.each([
    [GATE, false],
    [{ ...GATE, inherited: "block" }, true],
    [{ protected_actions: [{ tool: "Bash", checks: ["other"] }], inherited: "block" }, false],
  ])("with a backlog and the gate %j is denied: %s", async (gate, denied) => {
    const { on } = await checkout({ backlog: 1, gate });
    expect(Boolean((await on("PreToolUse", PUSH)).deny)).toBe(denied);
  });

  test.each([
    ["a missing tool", { name: "unit", baseline: ["no-such-tool"], gate: GATE }, /could not run/],
    ["a bad setting", { gate: { protected_actions: 7 } }, /nothing is held.*protected_actions/],
  ])("%s denies and holds nothing, and is said once", async (_, config, said) => {
    const { bot, on, runs } = await checkout();
    await runs(1);
    await on("SessionStart");
    bot.write(".overwatch.json", JSON.stringify(config));
    const first = await on("PreToolUse", PUSH);
    expect(first.deny).toBeUndefined();
    expect(first.context).toMatch(said);
    expect(await on("PreToolUse", PUSH)).toEqual({});
    expect((await on("Stop")).block).toBeUndefined();
  });
});

test("tests event gives the same answers, with the status line", async () => {
  const { bot, fail } = await checkout({ inBot: true });
  const send = (event) => bot.cli("tests event --json", { input: JSON.stringify(event) });
  fail(1);
  const { stdout } = await send({ hook_event_name: "PostToolUse", session_id: "one", settle: true });
  expect(JSON.parse(stdout)).toEqual({
    context: expect.stringContaining("unit"),
    status: expect.stringContaining("✗"),
  });
  expect(await send({ hook_event_name: "Stop" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("session_id"),
  });
});

test("a failing test that the last edit removed is told at the stop, once", async () => {
  const { bot, on, runs, stops } = await checkout();
  await runs(1);
  await on("PostToolUse");
  bot.write(".overwatch.json", "{}");
  expect((await on("Stop")).block).toContain("Removed, not fixed");
  expect((await on("Stop", {}, { scope: "global" })).block).toContain("removed, not fixed");
  expect(await stops(2)).toBe("free free");
});

test("the loop's push does not pass on a green from before the last edit", async () => {
  const { project, fail } = await checkout({ inBot: true });
  watcherFile.write(project, ownIdentity());
  fail(10);
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(AbortSignal.abort());
  onTestFinished(() => timeout.mockRestore());
  expect(await pushHold(project)).toContain("still running");
  watcherFile.write(project, null);
  expect(await pushHold(project)).toBeUndefined();
});

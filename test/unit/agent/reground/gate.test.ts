import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launcher, makeBot, run } from "../../../support/bot.ts";

const PASSED = { code: 0, stdout: "", stderr: "" };

function hookedBot(settings = {}, client = "claude") {
  const bot = makeBot(settings, { folder: "my bot" });
  const pack = join(bot.env.HOME, ".cache/ops/reground.md");
  const hook = (words, input, options = {}) =>
    bot.cli(`${words} --client ${client}`, { input: JSON.stringify(input), ...options });
  const start = (session_id, options = {}) =>
    hook("cold-start --write", { hook_event_name: "SessionStart", session_id }, options);
  const call = (session_id, tool = {}, options = {}) =>
    hook(
      "gate check",
      { hook_event_name: "PreToolUse", session_id, tool_name: "Bash", tool_input: { command: "ls" }, ...tool },
      options,
    );
  const read = (session, more = {}, fields = {}) =>
    call(session, { tool_name: "Read", tool_input: { file_path: pack, ...more }, ...fields });
  return { ...bot, pack, hook, start, call, read };
}

test("only the session's own whole Read opens its gate, with no permission prompt", async () => {
  const bot = hookedBot();
  expect(JSON.parse((await bot.start("a")).stdout).hookSpecificOutput.additionalContext).toContain(bot.pack);
  await bot.start("b");
  await Promise.all([bot.read("b"), bot.read("a", {}, { agent_id: "sub" })]);

  const cat = { tool_input: { command: `cat ${bot.pack}` } };
  const denied = await Promise.all([bot.call("a", cat), bot.read("a", { limit: 5 }), bot.read("a", { offset: 0 })]);
  expect(denied).toMatchObject(Array(3).fill({ code: 2, stdout: "", stderr: expect.stringContaining(bot.pack) }));
  expect(await bot.call("a", { agent_id: "sub" })).toMatchObject(PASSED);

  expect(JSON.parse((await bot.read("a")).stdout)).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" },
  });
  expect(await bot.call("a")).toMatchObject(PASSED);
});

test("Codex is given one exact command", async () => {
  const bot = hookedBot({}, "codex");
  await bot.start("a");
  const command = (await bot.call("a")).stderr.trim().split(": ").at(-1);
  expect(command).toBe(`cat ${bot.pack}`);
  expect(await bot.call("a", { tool_input: { command: `${command} | head` } })).toMatchObject({ code: 2 });
  expect(await bot.call("a", { tool_input: { command } })).toMatchObject(PASSED);
  expect(await bot.call("a")).toMatchObject(PASSED);
});

test("a pack that Codex would cut comes whole with the call that reads it", async () => {
  const bot = hookedBot({ cold_start: { budget_bytes: 20_000 } }, "codex");
  bot.script("wake.d/long", "seq 10000");
  await bot.start("a");
  const { stdout } = await bot.call("a", { tool_input: { command: `cat ${bot.pack}` } });
  const additionalContext = fs.readFileSync(bot.pack, "utf8");
  expect(JSON.parse(stdout)).toEqual({ hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext } });
});

test("with no session id the whole bot is held, and an open silent stdin delays nothing for ever", async () => {
  const bot = hookedBot();
  for (const words of ["cold-start --write", "gate check"]) {
    const child = spawn(launcher, words.split(" "), { cwd: bot.root, env: bot.env });
    expect(await once(child, "exit")).toEqual([0, null]);
  }
  expect(await bot.call("a")).toMatchObject({ code: 2 });
  await bot.read("a");
  expect(await bot.call("b")).toMatchObject(PASSED);
});

test("each session reads its own pack at the shared path", async () => {
  const bot = hookedBot();
  bot.script("heartbeat.d/in", `echo '{"key":"k1"}'`);
  const as = (CLAUDE_CODE_SESSION_ID) => ({ env: { CLAUDE_CODE_SESSION_ID } });
  await bot.cli("cycle begin", as("a"));
  await bot.start("a");
  expect((await bot.cli("cold-start --write", as("b"))).stdout).toContain("Start a cycle");
  await bot.read("a");
  expect(fs.readFileSync(bot.pack, "utf8")).toContain("Finish that one, and do not begin another");
});

test("no fault of ours denies a call", async () => {
  const bot = hookedBot();
  await bot.start("a");
  const input = JSON.stringify({ session_id: "a", tool_name: "Bash" });
  bot.write("unbuilt/scripts/opsbot-core", fs.readFileSync(launcher), 0o755);
  const unbuilt = (words) =>
    run(bot.path("unbuilt/scripts/opsbot-core"), words, { cwd: bot.root, env: bot.env, input });
  const results = await Promise.all([
    bot.cli("gate check", { input }),
    bot.cli("gate check", { input: input.slice(0, -1) }),
    bot.cli("gate check --client other", { input }),
    bot.cli("hook event --unknown", { input }),
    unbuilt(["gate", "check"]),
    unbuilt(["-C", bot.root, "hook", "event"]),
  ]);
  expect(results.map(({ code }) => code)).toEqual([2, 0, 1, 1, 1, 1]);

  bot.configure({ timezone: "Nowhere" });
  expect(await bot.call("a")).toMatchObject({ code: 0 });
  bot.configure({ timezone: "UTC" });
  fs.rmSync(bot.pack);
  expect(await bot.call("a")).toMatchObject(PASSED);
});

test("the launcher starts Node only for a session with a flag, or for the bot's, in a worktree too", async () => {
  const bot = hookedBot();
  const tree = join(bot.scratch, "other tree");
  bot.git("worktree", "add", "-q", "--detach", tree);
  fs.mkdirSync(join(tree, "deep"));
  bot.write("node", '#!/bin/sh\n[ "$1" = --version ] && echo v22.3.0 || echo started\n', 0o755);
  const cwd = join(tree, "deep");
  const startsNode = async (session, env = {}, from = cwd) =>
    (await bot.call(session, { cwd }, { cwd: from, env: { OPSBOT_NODE: bot.path("node"), ...env } })).stdout !== "";

  expect(await startsNode("dead")).toBe(false);
  await bot.start("dead", { cwd });
  expect(await startsNode("live")).toBe(false);
  expect(await startsNode("live", { CLAUDE_CODE_SESSION_ID: "live", CLAUDE_PROJECT_DIR: tree }, "/")).toBe(false);
  expect(await startsNode("dead", { CLAUDE_PROJECT_DIR: bot.root })).toBe(false);
  expect(await startsNode("dead")).toBe(true);
  expect(await startsNode("dead", {}, "/")).toBe(true);
  bot.write(".git/opsbot/gate/bot", "");
  expect(await startsNode("live", { OPSBOT_ROOT: bot.root })).toBe(true);
});

test("a project hook and a global one do the work once, at every event", async () => {
  const bot = hookedBot();
  bot.script("wake.d/count", "echo ran >> runs");
  const input = { hook_event_name: "SessionStart", session_id: "a", source: "compact" };
  for (const runs of ["ran\n", "ran\nran\n"]) {
    const both = await Promise.all(["", " --global"].map((scope) => bot.hook(`cold-start --write${scope}`, input)));
    expect(both.filter(({ stdout }) => stdout)).toHaveLength(1);
    expect(fs.readFileSync(bot.path("runs"), "utf8")).toBe(runs);
  }
});

test("outside a bot the hooks do nothing and say nothing", async () => {
  const bot = hookedBot();
  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "No bot");
  const stop = bot.hook("hook event", { hook_event_name: "Stop", session_id: "a" });
  const results = await Promise.all([bot.start("a"), bot.start("a", { cwd: bot.scratch }), bot.call("a"), stop]);
  expect(results).toMatchObject(Array(4).fill(PASSED));
  expect([bot.exists(".git/opsbot"), fs.existsSync(bot.pack)]).toEqual([false, false]);
});

test("while the loop's session lives, another gets one line, no pack and no gate", async () => {
  const bot = hookedBot();
  const loop = { env: { CLAUDE_CODE_SESSION_ID: "loop", CLAUDE_PID: String(process.pid) } };
  await bot.start("early");
  bot.script("heartbeat.d/quiet", "true");
  await bot.cli("cycle begin", loop);
  expect((await bot.start("person")).stdout).toContain("runs in another session");
  await bot.hook("hook event", { hook_event_name: "UserPromptSubmit", session_id: "early", prompt: "Hello" });
  expect(await Promise.all([bot.call("person"), bot.call("early")])).toMatchObject([PASSED, PASSED]);
});

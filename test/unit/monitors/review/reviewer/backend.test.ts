import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { backendFor } from "../../../../../monitors/review/reviewer/backend.ts";
import { settingsFor } from "../../../../../monitors/review/settings.ts";
import { cleanEnvironment, scratchFolder } from "../../../../support/bot.ts";
import { CLEAN, FINDING, SUMMARY, startReviewer } from "../../../../support/reviewer-model.js";

async function setUp(variables = {}, options = {}) {
  const root = scratchFolder();
  const model = await startReviewer();
  onTestFinished(model.close);
  const settings = settingsFor(undefined, { ...cleanEnvironment(root), ...model.env, ...variables });
  const backend = await backendFor({ ...settings, ...options }, "claude");
  const redact = (text) => text.replaceAll("hunter2", "[hidden]");
  const review = () => backend.review({ context: "User: add two numbers.", root, open: [], number: 2, redact });
  return { root, model, backend, review };
}

test.each([
  ["claude", {}, "claude_exec"],
  ["claude", { ANTHROPIC_API_KEY: "key" }, "api"],
  ["claude", { ANTHROPIC_AUTH_TOKEN: "token" }, "api"],
  ["codex", { ANTHROPIC_API_KEY: "key" }, "codex_exec"],
  ["codex", { OVERWATCH_BACKEND: "claude_exec" }, "claude_exec"],
  ["claude", { OVERWATCH_ADAPTER: "codex" }, "codex_exec"],
])("%s with %j is reviewed through %s", async (client, env, name) => {
  expect(await backendFor(settingsFor(undefined, env), client)).toMatchObject({ name });
});

test("the API reviewer uses its tools, and every round is counted", async () => {
  const { root, model, review } = await setUp({ ANTHROPIC_MODEL: "strong-model" });
  fs.writeFileSync(join(root, "sum.js"), "a - b // hunter2\n");
  model.steps.push({ tool: "read", input: { path: "sum.js" } }, { tool: "read", input: { path: "gone.js" } });
  expect(await review()).toMatchObject({
    opinion: { verdict: "findings", findings: [{ id: "R2-1", ...FINDING }] },
    model: "strong-model",
    usage: { input: 30, output: 3 },
  });
  const { body, headers } = model.requests[2];
  expect(headers.authorization).toBe(`Bearer ${model.env.ANTHROPIC_API_KEY}`);
  expect(body.tools.map(({ name }) => name)).toEqual(["read", "grep", "list", "git_diff", "git_log"]);
  expect(body.messages[2].content).toMatchObject([{ content: "1: a - b // [hidden]", is_error: false }]);
  expect(body.messages[4].content).toMatchObject([{ content: "gone.js does not exist.", is_error: true }]);
});

test("a reviewer that never stops looking is stopped, and has failed", async () => {
  const { model, review } = await setUp({}, { max_tool_rounds: 2 });
  model.steps.push(...Array(9).fill({ tool: "list", input: {} }));
  await expect(review()).rejects.toThrow("twice gave no valid answer");
  expect(model.requests.map(({ body }) => body.tool_choice?.type)).toEqual(["auto", "auto", "none", undefined]);
});

test("the manual's variables name the models, without Claude Code's suffix", async () => {
  const { model, backend, review } = await setUp({
    ANTHROPIC_MODEL: "big[1m]",
    ANTHROPIC_DEFAULT_HAIKU_MODEL: "small[1M]",
  });
  await backend.summarise({ summary: "", turns: "User: hello" });
  await review();
  expect(model.requests.map(({ body }) => body.model)).toEqual(["small", "big"]);
});

test("an answer that max_tokens cut is a failure, even if it reads as clean", async () => {
  const { model, review } = await setUp();
  model.steps.push({ text: JSON.stringify(CLEAN), stop: "max_tokens" });
  await expect(review()).rejects.toThrow("was cut short (max_tokens)");
});

test("an invalid answer gets one repair", async () => {
  const { model, review } = await setUp();
  model.steps.push({ ...CLEAN, verdict: "fine" }, CLEAN);
  expect(await review()).toMatchObject({ opinion: CLEAN, usage: { input: 20, output: 2 } });
  expect(model.requests[1].text).toContain("verdict must be one of clean, findings");
});

test("a cheap model summarises with no tools, and a token is sent as a bearer", async () => {
  const { model, backend } = await setUp({ ANTHROPIC_API_KEY: "", ANTHROPIC_AUTH_TOKEN: "a-token" });
  const summarised = await backend.summarise({ summary: "So far.", turns: "User: add." });
  expect(summarised).toEqual({ summary: SUMMARY, usage: { input: 10, output: 1 } });
  const [{ body, headers }] = model.requests;
  expect([body.model, body.tools]).toEqual([expect.stringContaining("haiku"), undefined]);
  expect(headers.authorization).toBe("Bearer a-token");
});

test("a failure of the API names its cause, and never the key", async () => {
  const { model, review } = await setUp();
  model.steps.push({ status: 529 }, { status: 401, text: `Bad key ${model.env.ANTHROPIC_API_KEY}` });
  await expect(review()).rejects.toThrow(/at 127.0.0.1:\d+ failed: 401 .*Bad key \[credential\]/);
  await expect(setUp({ OVERWATCH_BACKEND: "api", ANTHROPIC_API_KEY: "" })).rejects.toThrow("needs ANTHROPIC_API_KEY");
  await expect(setUp({ ANTHROPIC_BASE_URL: "gateway" })).rejects.toThrow("ANTHROPIC_BASE_URL must be a URL");
  const silent = await setUp({}, { timeout_seconds: 0.05 });
  silent.model.steps.push({ after: new Promise(() => {}) });
  await expect(silent.review()).rejects.toThrow("no answer within");
});

/** A program in Codex's place, to see how it is started. test/clients/ has the real one. */
function standIn(body) {
  const program = join(scratchFolder(), "stand in");
  fs.writeFileSync(program, `#!/bin/sh\n[ "$1" = exec ] || exit 0\n${body}\n`, { mode: 0o755 });
  return { OVERWATCH_BACKEND: "codex_exec", OVERWATCH_CODEX_COMMAND: program };
}

test("a client starts in an empty folder, marked, with its login and nothing of the parent session", async () => {
  const parent = {
    CLAUDECODE: "1",
    CLAUDE_CODE_SESSION_ID: "s",
    CLAUDE_PID: "1",
    CODEX_THREAD_ID: "t",
    TMUX_PANE: "%1",
  };
  const login = { CLAUDE_CODE_OAUTH_TOKEN: "login", CODEX_HOME: "/login" };
  const spy = standIn('env >"$HOME/env"; ls -A >"$HOME/files"; pwd >"$HOME/cwd"; echo "Not logged in" >&2; exit 1');
  const { root, review } = await setUp({ ...parent, ...login, ...spy });
  await expect(review()).rejects.toThrow("failed with exit 1: Not logged in");
  const seen = (name) => fs.readFileSync(join(root, name), "utf8").trim();
  const names = seen("env").match(/^(CLAUDE|CODEX|TMUX_PANE|OPSBOT)\w*/gm);
  expect(names.sort()).toEqual([...Object.keys(login), "OPSBOT_REVIEWING"]);
  expect([seen("files"), fs.existsSync(seen("cwd"))]).toEqual(["", false]);
});

test("a client that is missing, silent or stuck has failed", async () => {
  const failure = async (...given) => (await setUp(...given)).review().catch(({ message }) => message);
  expect(await failure({ ...standIn(""), OVERWATCH_CODEX_COMMAND: "no-codex" })).toMatch(/^no-codex is not installed/);
  expect(await failure(standIn("echo hello"))).toMatch(/gave no answer\.$/);
  expect(await failure(standIn("exec sleep 600"), { codex_exec_timeout: 0.1 })).toMatch(/gave no answer within/);
});

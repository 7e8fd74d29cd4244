import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeBot, run } from "../support/bot.ts";
import { endProcessesOf } from "../support/processes.ts";
import { tmuxAdapter } from "../support/runtime.ts";
import { until } from "../support/until.ts";
import { INTERACTIVE, seedHome } from "./support/home.js";
import { startModel } from "./support/model.js";

const SESSIONS = { claude: ".claude/projects", codex: ".codex/sessions" };
const PROMPTS = [
  "Run #{a} cycle; it's 100% ünï 日本;",
  "one\n\n\tthree",
  "a\nb\nc\nd\ne\nf",
  "wraps ".repeat(100).trim(),
  "long ".repeat(400).trim(),
];

async function setUp(kind, { trusted = true } = {}) {
  const bot = makeBot({ runtime: { adapter: "tmux", session: "clients" } });
  const model = await startModel();
  bot.env = { ...seedHome(bot.env, model.url, trusted ? [bot.root] : []), EDITOR: "less" };
  const tmux = async (...args) => (await run("tmux", ["-L", "clients", ...args], { env: bot.env })).stdout.trim();
  const runtime = tmuxAdapter(bot);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") console.error(await tmux("capture-pane", "-p", "-t", "=ops:"));
    await endProcessesOf(bot);
    model.close();
  });
  await tmux("new-session", "-d", "-s", "other", "sh");
  const start = (session?) => runtime.start({ kind, args: INTERACTIVE[kind], session });
  const heard = (text) => JSON.stringify(model.requests.at(-1) ?? "").includes(JSON.stringify(text).slice(1, -1));
  return { bot, model, tmux, runtime, start, heard };
}

describe.each(["claude", "codex"])("the real %s", (kind) => {
  const IDLE = { outcome: "started", agent: { state: "idle" } };

  test("is started, prompted, found gone, and resumed", async () => {
    const { bot, model, tmux, runtime, start, heard } = await setUp(kind);
    expect(await start()).toMatchObject(IDLE);
    for (const text of PROMPTS) {
      const held = gate();
      model.steps.push({ text: "Noted.", after: held.promise });
      expect(await runtime.prompt(text)).toEqual({ outcome: "started" });
      await until("the model has the prompt", () => model.steps.length === 0 && heard(text.split("\t")[0]));
      await runtime.reaches("working");
      expect(await runtime.prompt("Again.")).toMatchObject({ outcome: "refused" });
      held.resolve();
      await runtime.reaches("idle");
    }

    const files = readdirSync(join(bot.env.HOME, SESSIONS[kind]), { recursive: true }).join("\n");
    const session = /([\da-f-]{36})\.jsonl/.exec(files)?.[1];
    process.kill(-Number(await tmux("display-message", "-p", "-t", "=ops:", "#{pane_pid}")), "SIGKILL");
    await runtime.reaches("gone");
    expect(await start(session)).toMatchObject(IDLE);
    expect(await runtime.prompt("Carry on.")).toEqual({ outcome: "started" });
    await until("the model has the prompt", () => heard("Carry on."));
    expect(heard(PROMPTS[0])).toBe(true);
  });

  test("exits for a lost session, and is left alone with a draft or in its editor", async () => {
    const { tmux, runtime, start } = await setUp(kind);
    expect(await start("00000000-0000-4000-8000-000000000000")).toMatchObject({ agent: { state: "gone" } });
    expect(await start()).toMatchObject(IDLE);
    await tmux("send-keys", "-t", "=ops:", "half");
    await runtime.reaches("draft");
    await tmux("send-keys", "-t", "=ops:", "C-g");
    await runtime.reaches("unknown", /another program/);
  });

  test("is at a dialog in a folder that it does not trust", async () => {
    const { start } = await setUp(kind, { trusted: false });
    expect(await start()).toMatchObject({ outcome: "started", agent: { state: "dialog" } });
  });

  test("takes a slash command, and is working while its answer streams under a status line", async () => {
    const { bot, model, tmux, runtime, start } = await setUp(kind);
    bot.write(".claude/settings.json", JSON.stringify({ statusLine: { type: "command", command: "echo quiet" } }));
    await start();
    model.steps.push({ text: "Once upon a time.\n\nThere was a bot.\n\n", unfinished: true });
    expect(await runtime.prompt(kind === "claude" ? "/loop Run a cycle." : "/init")).toEqual({ outcome: "started" });
    await until("the answer shows", async () =>
      (await tmux("capture-pane", "-p", "-t", "=ops:")).includes("Once upon"),
    );
    expect((await runtime.look()).state).toBe("working");
  });
});

function gate() {
  let resolve = () => {};
  const promise = new Promise<void>((open) => {
    resolve = open;
  });
  return { promise, resolve };
}

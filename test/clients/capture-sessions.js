// Rewrites the fixtures of hook payloads and transcript tails from the real clients, with a hook that only logs.
// Usage: node test/clients/support/offline.js node test/clients/capture-sessions.js
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { INTERACTIVE, seedHome } from "./support/home.js";
import { startModel } from "./support/model.js";

const FIXTURES = join(import.meta.dirname, "../support/fixtures/sessions");
const LOOP = "/loop Run a cycle.";
const EVENTS = ["UserPromptSubmit", "Stop", "StopFailure"];

fs.mkdirSync(FIXTURES, { recursive: true });
await Promise.all([capture("claude", claudeTails), capture("claude", claudeWakes), capture("codex", codexTails)]);

async function claudeTails({ send, shows, keys, saveTail, saveHook }) {
  await send("Work.", { command: "sleep 20" });
  await shows(/sleep 20/);
  keys("Escape");
  await saveTail("esc-in-tool", /Interrupted/);
  await send("Make a file.", { command: "touch made" });
  await shows(/1\. Yes/);
  keys("Escape");
  await saveTail("esc-at-dialog", /Interrupted[^]*Interrupted/);
  await send("Go on.", { status: 429 });
  await saveHook("stop-failure-429", "StopFailure");
  await saveTail("429", /429|limit/);
  await send("Work in the background.", { tool: "Bash", input: { command: "sleep 3", run_in_background: true } });
  await saveHook("stop-background", "Stop");
  await saveHook("prompt-task-notification", "UserPromptSubmit", 4);
  await saveTail("finished", /Done/);
}

async function claudeWakes({ send, saveHook }) {
  await send(LOOP, { tool: "ScheduleWakeup", input: { delaySeconds: 60, reason: "quiet", prompt: LOOP, noop: true } });
  await saveHook("prompt-loop", "UserPromptSubmit");
  await saveHook("stop-armed", "Stop");
  await saveHook("prompt-wake-up", "UserPromptSubmit", 1);
}

async function codexTails({ send, shows, keys, saveTail }) {
  await send("Run a cycle.", { text: "All quiet." });
  await saveTail("finished", /All quiet/);
  await send("Go on.", { status: 401 });
  await saveTail("401", /401/);
  await send("Go on.", { status: 500 });
  await saveTail("500", /high demand/);
  await send("Work.", { command: "sleep 20" });
  await shows(/esc to interrupt/i);
  keys("Escape");
  await saveTail("esc", /interrupted/i);
  await send("Go on.", { status: 429, resets: Date.now() + 3_600_000 });
  await saveTail("usage-limit", /usage limit/);
}

async function capture(kind, scenario) {
  const HOME = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "sessions-")));
  const [root, log] = [join(HOME, "bot"), join(HOME, "hooks.jsonl")];
  const model = await startModel();
  const env = seedHome({ HOME, PATH: process.env.PATH, LANG: "C.UTF-8" }, model.url, [root]);
  const tmux = (...args) => execFileSync("tmux", ["-S", join(HOME, "tmux"), ...args], { env, encoding: "utf8" });
  const keys = (...names) => tmux("send-keys", ...names);
  const lines = (file) => fs.readFileSync(file, "utf8").split("\n").filter(Boolean);
  const save = (name, text) => {
    const neutral = text.replaceAll(HOME, "/home/ops").replaceAll(HOME.replaceAll("/", "-"), "-home-ops");
    fs.writeFileSync(join(FIXTURES, `${kind}-${name}`), `${neutral}\n`);
  };
  const waitFor = async (what, find, seconds = 20) => {
    for (let tries = 0; !find(); tries++) {
      if (tries > seconds * 5) throw new Error(`${kind} never showed ${what}:\n${tmux("capture-pane", "-p")}`);
      await sleep(200);
    }
    await sleep(1500);
    return find();
  };
  const shows = (sign) => waitFor(sign, () => sign.test(tmux("capture-pane", "-p")));
  const send = async (text, step) => {
    model.steps.push(step);
    tmux("set-buffer", text, ";", "paste-buffer", "-p", "-r", "-d");
    await sleep(500);
    keys("Enter");
  };
  const saveHook = async (name, event, index = 0) => {
    const find = () => lines(log).filter((line) => JSON.parse(line).hook_event_name === event)[index];
    save(`${name}.json`, JSON.stringify(JSON.parse(await waitFor(name, find, 150)), null, 2));
  };
  let saved = 0;
  const saveTail = async (name, sign) => {
    await shows(sign);
    const folder = join(HOME, kind === "claude" ? ".claude/projects" : ".codex/sessions");
    const file = fs.readdirSync(folder, { recursive: true }).find((each) => each.endsWith(".jsonl"));
    const rows = lines(join(folder, file));
    // Copies of requests, and the long rows, hold the client's own instructions to the model.
    const short = rows.slice(saved).filter((row) => row.length < 2000 && !/^\{"type":"api-request(-blob)?"/.test(row));
    save(`${name}.jsonl`, short.slice(-10).join("\n"));
    saved = rows.length;
  };

  try {
    execFileSync("git", ["init", "-q", root], { env });
    const hooks = EVENTS.map((event) => [event, [{ hooks: [{ type: "command", command: `(cat; echo) >>${log}` }] }]]);
    const settings = { hooks: Object.fromEntries(hooks), permissions: { allow: ["Bash(sleep *)"] } };
    fs.mkdirSync(join(HOME, ".claude"));
    fs.writeFileSync(join(HOME, ".claude/settings.json"), JSON.stringify(settings));
    fs.writeFileSync(log, "");
    tmux("new-session", "-d", "-x", "100", "-y", "50", "-c", root, kind, ...INTERACTIVE[kind]);
    await shows(/for agents/);
    await scenario({ send, shows, keys, saveTail, saveHook });
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  } finally {
    tmux("kill-server");
    model.close();
    await sleep(1000);
    fs.rmSync(HOME, { recursive: true, force: true, maxRetries: 5 });
  }
}

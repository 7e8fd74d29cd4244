// Rewrites the screen fixtures from the real clients. It waits for their words, never on the rules under test.
// Usage: node test/clients/support/offline.js node test/clients/capture-screens.js
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { INTERACTIVE, seedHome } from "./support/home.js";
import { startModel } from "./support/model.js";

const FIXTURES = join(import.meta.dirname, "../support/fixtures/screens");
const STORY = { text: "Once upon a time.\n\nThere was a bot.\n\n", unfinished: true };
const NEEDS_PERMISSION = {
  claude: { command: "touch made" },
  codex: {
    tool: "exec_command",
    input: { cmd: "touch made", sandbox_permissions: "require_escalated", justification: "May I?" },
  },
};
const UNUSUAL = {
  claude: "--name 'a session whose name is wider than its pane'",
  codex: "--config model_reasoning_effort=ultra",
};

await Promise.all(["claude", "codex"].map(captureClient));

async function captureClient(kind) {
  const HOME = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "screens-")));
  const model = await startModel();
  const env = seedHome({ HOME, PATH: process.env.PATH, LANG: "C.UTF-8" }, model.url, [join(HOME, "bot")]);
  const tmux = (...args) => execFileSync("tmux", ["-S", join(HOME, "tmux"), ...args], { env, encoding: "utf8" });
  const keys = (...names) => tmux("send-keys", ...names);
  const paste = (text) => tmux("set-buffer", text, ";", "paste-buffer", "-p", "-r", "-d");
  const save = async (name, sign, settling = 1500) => {
    for (let tries = 0; !sign.test(tmux("capture-pane", "-p")); tries++) {
      if (tries > 1500) throw new Error(`${kind} never showed ${sign} for ${name}:\n${tmux("capture-pane", "-p")}`);
      await sleep(10);
    }
    await sleep(settling);
    fs.writeFileSync(
      join(FIXTURES, `${kind}-${name}.ansi`),
      tmux("capture-pane", "-p", "-e").replaceAll(HOME, "/home/ops"),
    );
  };
  const send = async (text, step) => {
    if (step) model.steps.push(step);
    paste(text);
    await sleep(500);
    keys("Enter");
  };
  const open = (folder, { columns = 100, line = [kind, ...INTERACTIVE[kind]].join(" ") } = {}) => {
    execFileSync("git", ["init", "-q", join(HOME, folder)], { env });
    tmux("new-session", "-d", "-x", `${columns}`, "-y", "30", "-c", join(HOME, folder), "dash");
    keys(line, "Enter");
  };
  const withStatusLine = async () => {
    const statusLine = { type: "command", command: "echo ops: quiet" };
    fs.writeFileSync(join(HOME, ".claude/settings.json"), JSON.stringify({ statusLine }));
    open("bot");
    await save("status-line-fresh", /ops: quiet/);
    await send("Tell a story.", STORY);
    await save("status-line-streaming", /Once upon/);
  };
  const narrowAndPlain = async () => {
    open("bot", { columns: 30, line: ["NO_COLOR=1", kind, ...INTERACTIVE[kind], UNUSUAL[kind]].join(" ") });
    await save("narrow-fresh", /for agents|mode on/);
    let finish;
    const after = new Promise((resolve) => (finish = resolve));
    await send("Run one cycle of the loop, as its skill describes it.", { text: "All quiet.", after });
    await save("narrow-working", /esc to/);
    finish();
    await save("narrow-idle", /All quiet/);
    await send("Make a file.", NEEDS_PERMISSION[kind]);
    await save("narrow-permission", /1\. Yes/);
    keys("Escape");
    await save("narrow-interrupted", /interrupted/i);
    paste("half typed");
    await save("narrow-draft", /half typed/);
  };

  try {
    fs.mkdirSync(FIXTURES, { recursive: true });
    open("bot");
    await save("fresh", /for agents/);
    let finish;
    await send("Run a cycle.", { text: "All quiet.", after: new Promise((resolve) => (finish = resolve)) });
    await save("working", /esc to interrupt/i);
    finish();
    await save("idle", /All quiet/);
    const drafts = {
      draft: "half typed",
      "draft-lines": "one\n\nthree",
      "draft-long": "word ".repeat(300),
      "draft-command": "/model",
    };
    for (const [name, text] of Object.entries(drafts)) {
      paste(text);
      await save(name, /half typed|three|Pasted|[❯›]\s\/model/);
      keys("C-c");
      await sleep(1500);
    }
    await send("Fail.", { status: 500 });
    await save("api-error", /Scripted failure|high demand/);
    await send("Make a file.", NEEDS_PERMISSION[kind]);
    await save("permission", /1\. Yes/);
    keys("Escape");
    await save("interrupted", /interrupted/i);
    await send("/exit");
    await save("exited", /^[$#]$/m);
    open("new");
    if (kind === "codex") await save("loading", /for shortcuts/, 0);
    await save("trust", /trust/i);
    await narrowAndPlain();
    // A client may draw another box on a terminal that tells its background colour.
    tmux("set-option", "-g", "window-style", "fg=#dddddd,bg=#101010");
    open("bot");
    await save("dark-fresh", /for agents/);
    await send("Tell a story.", STORY);
    await save("dark-streaming", /Once upon/);
    if (kind === "claude") await withStatusLine();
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

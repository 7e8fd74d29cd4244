import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "./run.js";

export const LAUNCHER = join(import.meta.dirname, "../scripts/opsbot-core");

const SCRIPTS = {
  "heartbeat.d/10-chat": 'cat "$OPSBOT_ROOT/../chat.jsonl"',
  // One write for each message, so that a reader never sees half of one.
  "escalate.d/10-pager": `printf '%s\\n%s\\0' "\${OPSBOT_EVENT:-alert}" "$(cat)" >>"$OPSBOT_ROOT/../pager"`,
};

/** A bot in a new git repository under `scratch`. Its chat and its operator's pager are files beside that. */
export async function makeBot(scratch, runtimeFolder = join(scratch, "run")) {
  const name = `demo-${randomBytes(4).toString("hex")}`;
  const root = join(scratch, "bot");
  const chat = join(scratch, "chat.jsonl");
  const socket = join(scratch, "herdr.sock");
  // Only PATH is inherited: the caller may be inside a real agent, herdr pane or git hook.
  const env = {
    PATH: `${process.env.PATH}:${dirname(process.execPath)}`,
    HOME: scratch,
    XDG_CONFIG_HOME: join(scratch, "config"),
    XDG_CACHE_HOME: join(scratch, "cache"),
    XDG_STATE_HOME: join(scratch, "state"),
    XDG_RUNTIME_DIR: runtimeFolder,
    HERDR_SOCKET_PATH: socket,
  };
  const settings = {
    name,
    mark: "[demo]",
    loop: { prompt: "Run one cycle of your loop.", clock: "systemd" },
    runtime: { agent: name },
    cadence: { cap: 2 },
    liveness: { interval_minutes: 0.04, grace_minutes: 0.1 },
  };

  async function git(...args) {
    const { code, output } = await run("git", args, { cwd: root, env: { ...env, GIT_CONFIG_NOSYSTEM: "1" } });
    if (code !== 0) throw new Error(`git ${args[0]} failed: ${output}`);
  }

  async function commitSettings() {
    write(join(root, "opsbot.json"), JSON.stringify(settings, null, 2));
    await git("add", "opsbot.json", "opsbot.d");
    await git("commit", "-m", "Configure the bot");
  }

  write(chat, "");
  for (const [path, body] of Object.entries(SCRIPTS))
    write(join(root, "opsbot.d", path), `#!/bin/sh\n${body}\n`, 0o755);
  await git("init", "--template=");
  appendFileSync(join(root, ".git/config"), "[user]\n\tname = Demo\n\temail = demo@example.invalid\n");
  await commitSettings();

  return {
    name,
    root,
    socket,
    settings,
    commitSettings,
    cli: (words) => run(LAUNCHER, words.split(" "), { cwd: root, env }),
    /** The lines of `logs/<log>.jsonl`. */
    log: (log) => records(join(root, "logs", `${log}.jsonl`), "\n").map((line) => JSON.parse(line)),
    /** What `escalate.d/` has sent. */
    pages: () =>
      records(join(scratch, "pager"), "\0").map((page) => {
        const [event, ...lines] = page.split("\n");
        return { event, text: lines.join("\n") };
      }),
    message(text) {
      const key = `chat:ops:${records(chat, "\n").length + 1}`;
      const item = { key, at: new Date().toISOString(), conv: "ops", kind: "dm", from: "operator", text };
      appendFileSync(chat, `${JSON.stringify(item)}\n`);
    },
  };
}

function write(path, content, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
}

/** The finished records of a file that something else appends to. */
function records(path, terminator) {
  return existsSync(path) ? readFileSync(path, "utf8").split(terminator).slice(0, -1) : [];
}

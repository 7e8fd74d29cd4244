import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MINUTE, stamp } from "../../src/system/time.ts";

export const LOG_LINES = 250_000;
export const SEEN_KEYS = 1_000_000;
const HEARTBEATS = ["10-chat", "20-mail", "30-builds"];

export interface BenchBot {
  root: string;
  env: NodeJS.ProcessEnv;
}

/** A committed bot with three shell heartbeats. The first prints the file `../items`, which starts empty. */
export function makeBot(folder: string, { timezone = "UTC", large = false, onBranch = false } = {}): BenchBot {
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  const env = { PATH, HOME: folder, XDG_RUNTIME_DIR: folder, LANG: "C.UTF-8", CLAUDE_CODE_SESSION_ID: "bench" };
  const bot = { root: join(folder, "bot"), env };
  const runtime = { adapter: "tmux", agent: "ops", session: "bench" };
  const settings = { name: "ops", mark: "[ops]", timezone, loop: { prompt: "Run a cycle." }, runtime };
  const branches = onBranch && { home_branch: "main", state: { branch: "opsbot-state/ops" } };
  write(bot, "opsbot.json", JSON.stringify({ ...settings, ...branches }));
  write(bot, "../.gitconfig", "[user]\nname = Bench\nemail = bench@example.invalid\n");
  for (const [index, name] of HEARTBEATS.entries()) {
    write(bot, `opsbot.d/heartbeat.d/${name}`, `#!/bin/sh\n${index === 0 ? "exec cat ../items" : "exit 0"}\n`, 0o755);
  }
  report(bot, 0, 0);
  if (large) {
    write(bot, "logs/cycle.jsonl", lines(LOG_LINES, logLine));
    write(bot, "logs/intake/seen", lines(SEEN_KEYS, key));
  }
  git(bot, "init", "-q", "-b", "main");
  git(bot, "add", ".");
  git(bot, "commit", "-q", "-m", "Start");
  return bot;
}

/** Makes the first heartbeat report `amount` items, from key number `first`. Those below SEEN_KEYS are seen. */
export function report(bot: BenchBot, first: number, amount: number): void {
  const item = (index: number) => JSON.stringify({ key: key(first + index), text: `Build ${index} failed on main.` });
  write(bot, "../items", lines(amount, item));
}

export function git(bot: BenchBot, ...args: string[]): void {
  execFileSync("git", args, { cwd: bot.root, env: bot.env });
}

export function write(bot: BenchBot, name: string, text: string, mode = 0o644): void {
  mkdirSync(dirname(join(bot.root, name)), { recursive: true });
  writeFileSync(join(bot.root, name), text, { mode });
}

/** 30 bytes a line. Half of it is random, as ids are, since a mere counter would flatter git's compression. */
function key(number: number): string {
  return `chat:C024BE91L:${createHash("md5").update(String(number)).digest("hex").slice(0, 14)}`;
}

function logLine(number: number): string {
  const at = stamp(Date.now() - (LOG_LINES - number) * 3 * MINUTE);
  const inputs = Object.fromEntries(HEARTBEATS.map((name) => [name, { ok: true, new: 0 }]));
  return JSON.stringify({ at, outcome: "nothing-new", inputs, new: 0, failed: [], watermark: at });
}

function lines(amount: number, line: (index: number) => string): string {
  return Array.from({ length: amount }, (_, index) => `${line(index)}\n`).join("");
}

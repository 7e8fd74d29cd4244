import * as fs from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { readBoard } from "../../monitors/tests/board/read.ts";
import { openProject } from "../../monitors/tests/project.ts";
import { watchProject } from "../../monitors/tests/watch/watcher.ts";
import { makeBot } from "./bot.ts";
import { until } from "./until.ts";

/** A file for `node --test`, from test names and their bodies. */
export function nodeTests(tests: Record<string, string>) {
  const lines = Object.entries(tests).map(([name, body]) => `test(${JSON.stringify(name)}, (t) => { ${body} });`);
  return `const { test } = require("node:test");\n${lines.join("\n")}\n`;
}

/** A project whose one check, `sh`, runs `script` and is red while the file `code.js` says "bad". */
export async function shellProject({ script = ":", kind = "git" } = {}) {
  const bot = makeBot();
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(bot.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const baseline = ["sh", "-c", `echo $$ >>../runs; ${script}; ! grep -q bad code.js`];
  bot.write(".overwatch.json", JSON.stringify({ name: "sh", baseline }));
  bot.write("code.js", "good");
  if (kind !== "bot") bot.git("rm", "-q", "opsbot.json");
  bot.git("add", ".");
  bot.git("commit", "-qm", "Start");
  if (kind === "folder") fs.rmSync(bot.path(".git"), { recursive: true });
  else if (kind !== "bot") fs.rmSync(bot.path(".git/opsbot"), { recursive: true, force: true });

  const project = await openProject(bot.root, Date.now);
  const board = () => readBoard(project);
  const runs = () => bot.read(join("..", "runs")).split("\n").filter(Boolean).map(Number);
  const settled = (outcome) =>
    until(`it is ${outcome}`, () => board().current && board().checks[0].outcome === outcome);
  const watch = () => {
    const ending = new AbortController();
    const watching = watchProject(project, ending.signal);
    const stop = () => {
      ending.abort();
      return watching;
    };
    onTestFinished(stop);
    return stop;
  };
  const write = (name, text) => bot.write(name, text);
  return { ...bot, write, project, board, runs, settled, watch };
}

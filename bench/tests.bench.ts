import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readBoard } from "../monitors/tests/board/read.ts";
import { watcherFile } from "../monitors/tests/board/store.ts";
import { openProject } from "../monitors/tests/project.ts";
import type { Board, Project } from "../monitors/tests/results.ts";
import { untilStored } from "../monitors/tests/watch/changes.ts";
import { holdWatcher, releaseWatcher, supervisorFile } from "../monitors/tests/watch/sessions.ts";
import { launcher } from "../src/system/package.ts";
import { processState } from "../src/system/process/identity.ts";
import { shellQuote } from "../src/system/shell-quote.ts";
import { percentile, table } from "./report.ts";

const SAVES = 10;
const TEST = 'require("node:test").test("adds", () => require("node:assert").equal(require("./sum.js"), 2));\n';

export default async function tests(): Promise<string> {
  const head = ["Files", "Runner, ms", "Save to shown, ms", "Less the runner", "Worst", "Save to confirmed, ms"];
  const more = ["Watcher, MiB", "Supervisor, MiB", "Before a call, N", "After a call, N"];
  return table([[...head, ...more], await measure(100), await measure(10_000)]);
}

async function measure(files: number): Promise<string[]> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "opsbot-bench-")));
  const environment = { ...process.env };
  setEnvironment({ PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home });
  const client = spawn("sleep", ["600"]);
  const project = await makeProject(join(home, "project"), files);
  const until = async (test: (board: Board) => unknown) => {
    const signal = AbortSignal.timeout(60_000);
    await untilStored(project, signal, () => Boolean(test(readBoard(project))));
    signal.throwIfAborted();
  };
  const save = (sum: number) => writeFileSync(join(project.root, "sum.js"), `module.exports = ${sum};\n`);
  try {
    await holdWatcher(project, { session: "bench", pid: client.pid });
    await until(({ current }) => current);
    const samples: { runner: number; shown: number; confirmed: number }[] = [];
    while (samples.length < SAVES) {
      await sleep(500);
      const saved = performance.now();
      save(3);
      await until(({ checks }) => checks[0]?.outcome === "red");
      const shown = performance.now() - saved;
      await until(({ current }) => current);
      const confirmed = performance.now() - saved;
      await sleep(500);
      samples.push({ shown, confirmed, runner: await timeRunner(project.root) });
      save(2);
      await until(({ current, checks }) => current && checks[0]?.outcome === "green");
    }
    await sleep(5000);
    const ms = (figure: (sample: (typeof samples)[number]) => number, percent = 50) =>
      percentile(samples.map(figure), percent)?.toFixed(0) ?? "";
    return [
      String(files),
      ms(({ runner }) => runner),
      ms(({ shown }) => shown),
      ms(({ shown, runner }) => shown - runner),
      ms(({ shown, runner }) => shown - runner, 100),
      ms(({ confirmed }) => confirmed),
      ...[watcherFile, supervisorFile].map((file) => residentMiB(file.read(project))),
      hookInNodeStarts(project.root, "gate check", "PreToolUse"),
      hookInNodeStarts(project.root, "hook event", "PostToolUse"),
    ];
  } finally {
    const supervisor = supervisorFile.read(project);
    client.kill();
    await releaseWatcher(project, "bench");
    while (supervisor && processState(supervisor) === "alive") await sleep(100);
    setEnvironment(environment);
    rmSync(home, { recursive: true });
  }
}

function makeProject(root: string, files: number): Promise<Project> {
  for (let index = 0; index < files; index++) {
    const folder = join(root, "src", `part${index % 25}`, `module${Math.floor(index / 500)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${index}.js`), `module.exports = ${index};\n`);
  }
  writeFileSync(join(root, "package.json"), JSON.stringify({ scripts: { test: "node --test sum.test.js" } }));
  writeFileSync(join(root, "sum.test.js"), TEST);
  writeFileSync(join(root, "sum.js"), "module.exports = 2;\n");
  execFileSync("sh", ["-c", "git init -q && git add ."], { cwd: root });
  return openProject(root, Date.now);
}

async function timeRunner(cwd: string): Promise<number> {
  const began = performance.now();
  await new Promise((done) => spawn("node", ["--test", "sum.test.js"], { cwd, stdio: "ignore" }).on("exit", done));
  return performance.now() - began;
}

/** The median time of a hook that has no news, over that of `node -e 0` between its runs. */
function hookInNodeStarts(cwd: string, words: string, hook_event_name: string): string {
  const tool = { tool_name: "Bash", tool_input: { command: "ls" }, tool_response: "a line of output\n".repeat(500) };
  const input = JSON.stringify({ session_id: "bench", cwd, hook_event_name, ...tool });
  const timeOf = (program: string, args: string[]) => {
    const began = performance.now();
    spawnSync(program, args, { cwd, input });
    return performance.now() - began;
  };
  const ratios = Array.from({ length: 31 }, () => {
    const command = `exec ${shellQuote(launcher)} ${words} --with=tests --client claude`;
    return timeOf("sh", ["-c", command]) / timeOf(process.execPath, ["-e", "0"]);
  });
  return percentile(ratios, 50)?.toFixed(2) ?? "";
}

function residentMiB(identity: string | null): string {
  const status = readFileSync(`/proc/${identity?.split(":")[2]}/status`, "utf8");
  return (Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1]) / 1024).toFixed(0);
}

function setEnvironment(variables: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { expect } from "vitest";
import { templateModule } from "../../build/templates.js";
import { packageRoot } from "./bot.ts";
import { until } from "./until.ts";

export const STAY = "exec sleep 1000";

/** Installs, expects success, and gives each changed unit's steps. */
export async function install(bot, options = {}) {
  const { code, stdout, stderr } = await bot.cli("infra install --json", options);
  expect(code, stderr).toBe(0);
  return Object.fromEntries(JSON.parse(stdout).changes.map(({ name, steps }) => [name, steps.join(", ")]));
}

/** The state of each unit that is not current. */
export async function drift(bot, options = {}) {
  const { code, stdout, stderr } = await bot.cli("infra status --json", options);
  expect(stderr).toBe("");
  const drifted = JSON.parse(stdout).units.filter((unit) => unit.state !== "current");
  expect(code).toBe(drifted.length > 0 ? 1 : 0);
  return Object.fromEntries(drifted.map(({ name, state }) => [name, state]));
}

/** Every file and link under the unit folder, with its content. */
export function unitFiles(host) {
  const names = fs.readdirSync(host.unitFolder, { recursive: true, encoding: "utf8" }).sort();
  const files = names.filter((name) => !fs.lstatSync(join(host.unitFolder, name)).isDirectory());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(join(host.unitFolder, name), "utf8")]));
}

export function writeFile(path, text, mode = 0o644) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { mode });
}

/** Puts shell code in front of the real systemctl for this bot's commands. Its units get the same PATH, and pass by. */
export function interceptSystemctl(bot, code) {
  const lines = ["#!/bin/sh", 'if [ -z "$INVOCATION_ID" ]; then', code, "fi", 'PATH=/usr/bin:/bin exec systemctl "$@"'];
  writeFile(join(bot.scratch, "bin/systemctl"), `${lines.join("\n")}\n`, 0o755);
  bot.env.PATH = `${bot.scratch}/bin:${bot.env.PATH}`;
}

/** Installs from a copy of the package that the test may then break, and gives the copy's folder. */
export async function installFromCopy(host, bot, env = {}) {
  const copy = join(bot.scratch, "package");
  for (const part of ["dist", "scripts", "package.json"])
    fs.cpSync(join(packageRoot, part), join(copy, part), { recursive: true });
  const installed = await host.run(`${copy}/scripts/opsbot-core`, ["-C", bot.root, "infra", "install"], { env });
  expect(installed.code, installed.stderr).toBe(0);
  await stopTimers(host, bot);
  return copy;
}

/** Waits until no job runs or is about to, as they are right after an install. */
export function jobsHaveEnded(host, bot) {
  const isAsked = () => ["watchdog", "nudge", "check"].some((job) => bot.exists(`.git/opsbot/${job}.flag`));
  const isRunning = async () => (await host.systemctl("list-jobs", "--no-legend")) !== "";
  return until("the jobs have ended", async () => !isAsked() && !(await isRunning()) && !isAsked());
}

/** After this, the jobs run only when the test has them run. */
export async function stopTimers(host, bot) {
  const { name } = JSON.parse(bot.read("opsbot.json"));
  await host.systemctl("stop", `opsbot-${name}-watchdog.timer`, `opsbot-${name}-nudge.timer`);
  await jobsHaveEnded(host, bot);
}

/** Installs real units whose program is this shell code. */
export async function standInPackage(host, bot, code) {
  const copy = await installFromCopy(host, bot);
  writeFile(`${copy}/scripts/opsbot-core`, `${code}\n`);
  const name = JSON.parse(bot.read("opsbot.json")).name;
  await host.systemctl("stop", `opsbot-${name}-*-deadline-*.timer`);
}

let library: Promise<string> | undefined;

/** Evaluates an expression over `bot` and infra's functions beside the manager, and gives its value. */
export async function callInfra(host, bot, expression) {
  library ??= bundleLibrary();
  const file = join(bot.scratch, "library.cjs");
  if (!fs.existsSync(file)) writeFile(file, await library);
  const code = `Object.assign(globalThis, require(${JSON.stringify(file)}));
    openBot(findRepo(".", { now: Date.now, readOnly: false })).then(async (bot) => console.log(JSON.stringify((await (${expression})) ?? null)))`;
  const { stdout, stderr } = await host.run(process.execPath, ["-e", code], { cwd: bot.root, env: bot.env });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

async function bundleLibrary() {
  const modules = [
    "infra/running/deadline",
    "infra/running/transient",
    "liveness/watchdog/survey",
    "infra/running/watchdog-down",
    "state/bot/open",
    "system/git/repo",
  ];
  const setup = (bundler) =>
    bundler.onLoad({ filter: /\.hbs$/ }, ({ path }) => ({ contents: templateModule(fs.readFileSync(path, "utf8")) }));
  const { outputFiles } = await build({
    stdin: { contents: modules.map((name) => `export * from "./src/${name}.ts";`).join(""), resolveDir: packageRoot },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    define: { "import.meta.dirname": JSON.stringify(join(packageRoot, "dist/lib")) },
    plugins: [{ name: "templates", setup }],
    write: false,
  });
  return outputFiles[0].text;
}

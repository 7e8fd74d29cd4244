import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";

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

/** Puts shell code in front of the real systemctl for this bot's commands. */
export function interceptSystemctl(bot, code) {
  writeFile(join(bot.scratch, "bin/systemctl"), `#!/bin/sh\n${code}\nPATH=/usr/bin:/bin exec systemctl "$@"\n`, 0o755);
  bot.env.PATH = `${bot.scratch}/bin:${bot.env.PATH}`;
}

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openWorkspace } from "../../monitors/fix/sandbox/open.ts";
import { cleanEnvironment, scratchFolder } from "./bot.ts";

/** Gives this process a new home and only these variables, until the test ends. */
export function asUser(variables = {}) {
  const home = scratchFolder();
  const env = { ...cleanEnvironment(home), TMPDIR: scratchFolder(), ...variables };
  for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { home, tmp: env.TMPDIR };
}

/** A repository whose branch `main` has these files. */
export function originWith(files: Record<string, string>) {
  const url = scratchFolder();
  const git = (...args) => execFileSync("git", ["-C", url, ...args], { encoding: "utf8" }).trimEnd();
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(url, path)), { recursive: true });
    fs.writeFileSync(join(url, path), text);
  }
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start");
  return { url, git };
}

export async function workspaceOn(remote, config = {}, branch = "main") {
  const lines: string[] = [];
  const log = (line) => void lines.push(line);
  const workspace = await openWorkspace({ remote, branch, config, log });
  onTestFinished(() => workspace.destroy());
  return { workspace, sandbox: workspace.sandbox, lines, log };
}

export function leftIn(tmp) {
  return fs.readdirSync(tmp).filter((name) => name.startsWith("control-loop-"));
}

import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { packageRoot, run } from "../support/bot.ts";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

/** How this machine reaches its registry, and nothing else of the developer's. */
export const REGISTRY = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(userconfig|globalconfig|cache|registry)|(https?|no)_proxy|node_extra_ca_certs)$/i.test(name),
  ),
);

/** The working tree as a fresh repository, with nothing built or installed, and a file to tell it by. */
export async function copyOfSource(source, edition, env) {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const names = (await succeed(run("git", list, { cwd: packageRoot }))).split("\0");
  for (const name of names.filter((each) => each && fs.existsSync(join(packageRoot, each)))) {
    fs.cpSync(join(packageRoot, name), join(source, name));
  }
  fs.writeFileSync(join(source, "docs/edition"), edition);
  for (const args of ["init -q", "add -A", "commit -qm Source"]) {
    await succeed(run("git", [...IDENTITY, ...args.split(" ")], { cwd: source, env }));
  }
  return source;
}

export async function succeed(running) {
  const { code, stdout, stderr } = await running;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { launcher, run, scratchFolder } from "../../support/bot.ts";
import { folder, toolchainsEnvironment } from "./install.js";

/** A git checkout of these files, in which the real CLI runs with the real toolchains. */
export async function realProject(files, onTestFinished) {
  const scratch = scratchFolder(onTestFinished);
  const root = join(scratch, "my project");
  const write = (more) => {
    for (const [file, content] of Object.entries(more)) {
      fs.mkdirSync(dirname(join(root, file)), { recursive: true });
      fs.writeFileSync(join(root, file), typeof content === "string" ? content : JSON.stringify(content));
    }
  };
  const exec = (program, ...args) => run(program, args, { cwd: root, env: toolchainsEnvironment() });
  write({ ".gitignore": "node_modules\n", ...files });
  fs.symlinkSync(join(folder, "npm/node_modules"), join(scratch, "node_modules"));
  fs.mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
  fs.symlinkSync(resolve("node_modules/vitest"), join(root, "node_modules/vitest"));
  fs.symlinkSync("../vitest/vitest.mjs", join(root, "node_modules/.bin/vitest"));
  await exec("git", "init", "-q");

  /** The exit code of `tests run`, and what is new and what inherited, as `check: test`. */
  async function judged() {
    const { code, stdout } = await exec(launcher, "tests", "run", "--json");
    const { checks, status } = JSON.parse(stdout);
    const { failures } = JSON.parse((await exec(launcher, "tests", "triage", "--json")).stdout);
    return {
      code,
      status,
      regressions: checks.flatMap((check) => check.regressions.map(({ name }) => `${check.name}: ${name}`)),
      backlog: failures.map(({ check, name }) => `${check}: ${name}`),
      report: checks.flatMap(({ regressions, report }) => (regressions.length > 0 ? report : [])).join(),
    };
  }
  return { write, exec, judged };
}

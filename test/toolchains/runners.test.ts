import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { findChecks } from "../../monitors/tests/checks/find.ts";
import { runCheck } from "../../monitors/tests/checks/run.ts";
import { readConfig } from "../../monitors/tests/config.ts";
import { toolchainsEnvironment, withZig } from "./support/install.js";
import { PROJECTS } from "./support/projects.js";

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "toolchains-")));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

const { env } = process;
process.env = toolchainsEnvironment();
afterAll(() => {
  process.env = env;
});

const runners = Object.entries(PROJECTS).filter(([name]) => withZig || name !== "zig");

test.concurrent.for(runners)(
  "%s names a pass, a failure and a file that does not load",
  { timeout: 240_000 },
  async ([name, sample]) => {
    const root = join(scratch, `the ${name}'s project`);
    const project = { root, stateDir: join(scratch, name), now: Date.now };
    const written = new Set(["Cargo.lock"]);
    const runWith = (files: Record<string, string>) => {
      for (const [file, text] of Object.entries(files)) {
        fs.mkdirSync(dirname(join(root, file)), { recursive: true });
        fs.writeFileSync(join(root, file), text);
        written.add(file).add(dirname(file));
      }
      const checks = findChecks(project, readConfig(project)).filter((check) => check.name !== "zanity");
      expect(checks).toHaveLength(1);
      return runCheck(checks[0], { log: join(project.stateDir, "log"), timeout: 200_000 });
    };
    if (name === "vitest") {
      fs.mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
      fs.symlinkSync(resolve("node_modules/vitest"), join(root, "node_modules/vitest"));
      fs.symlinkSync("../vitest/vitest.mjs", join(root, "node_modules/.bin/vitest"));
    }

    const green = await runWith({ ...sample.files, [sample.file]: sample.test(2) });
    expect(green, JSON.stringify(green)).toMatchObject({ outcome: "green", passed: 2, failed: 0, failures: [] });
    // Zig names neither the tests that pass nor those that it skips.
    expect(green.others?.passed.toSorted()).toEqual(sample.skipped && sample.passed.toSorted());
    expect(green.others?.skipped).toEqual(sample.skipped);

    const red = await runWith({ [sample.file]: sample.test(3) });
    const failure = {
      name: sample.passed[0],
      file: sample.file,
      line: sample.line,
      message: expect.stringContaining("3"),
    };
    expect(red, red.report).toMatchObject({ outcome: "red", failed: 1, failures: [failure] });

    const broken = await runWith({ [sample.file]: sample.test(2), [sample.brokenFile]: sample.broken });
    const fault = {
      name: sample.brokenName ?? sample.brokenFile,
      file: sample.brokenFile,
      message: expect.stringMatching(/missing|not assignable/),
    };
    expect(broken, broken.report).toMatchObject({ outcome: "red", failed: 1, failures: [fault] });
    expect(broken.others).toBeUndefined();

    const left = fs.readdirSync(root, { recursive: true, encoding: "utf8" });
    expect(left.filter((file) => !written.has(file) && !file.startsWith("node_modules"))).toEqual([]);
  },
);

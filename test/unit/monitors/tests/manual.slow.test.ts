// The examples of the original tool's manual, through the real CLI.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnvironment, launcher, run, scratchFolder } from "../../../support/bot.ts";
import { writeFile } from "../../../support/infra.ts";
import { nodeTests } from "../../../support/tested-project.ts";
import { until } from "../../../support/until.ts";

const FAIL = 'throw new Error("the reason")';

async function checkout(files) {
  const scratch = scratchFolder();
  const root = join(scratch, "project");
  const env = cleanEnvironment(join(scratch, "home"));
  env.PATH = `${root}/bin:${env.PATH}`;
  mkdirSync(env.XDG_RUNTIME_DIR, { recursive: true });
  const client = spawn("sleep", ["600"]);
  const write = (name, content) =>
    writeFile(join(root, name), typeof content === "string" ? content : JSON.stringify(content), 0o755);
  for (const [name, content] of Object.entries(files)) write(name, content);
  await run("git", ["init", "-q"], { cwd: root, env });
  const cli = (words, input, more = {}) =>
    run(launcher, words.split(" "), { cwd: root, env: { ...env, ...more }, input });
  const json = async (words, input) => JSON.parse((await cli(`${words} --json`, input)).stdout);
  const inputOf = (name, more) =>
    JSON.stringify({ session_id: "s", cwd: root, hook_event_name: name, pid: client.pid, ...more });
  const event = (name, more) => json("tests event", inputOf(name, more));
  onTestFinished(async () => {
    client.kill();
    await until("the watcher has ended", async () => (await json("tests status")).watcher === "off");
  });
  return { root, scratch, write, cli, json, event, inputOf };
}

test("the override with a watching command and a full run", async () => {
  const zig = '#!/bin/sh\n[ "$3" != --watch ] || exit 9\necho "Build Summary: $(cat result)"\n';
  const argv = ["zig", "build", "test", "--watch"];
  const config = { enabled: true, argv, baseline: argv.slice(0, 3), summary: "^Build Summary:.*$", failed: "failed" };
  const { write, json } = await checkout({ ".overwatch.json": config, "build.zig": "", "bin/zig": zig, result: "ok" });
  expect((await json("tests run")).status).toBe("zig ✓");
  write("result", "1 failed");
  expect((await json("tests run")).status).toMatch(/^zig ✗ 1 failed/);
  write(".overwatch.json", { ...config, enabled: false });
  expect((await json("tests run")).enabled).toBe(false);
});

test("the project with no marker file", async () => {
  const baseline = ["claude", "plugin", "test", "."];
  const config = { name: "plugin", baseline, summary: "^ \\d+ fail$", failed: "^[1-9]\\d* fail$" };
  const claude = '#!/bin/sh\nread n <failing; echo " $n fail"; [ "$n" = 0 ]\n';
  const { write, json } = await checkout({ ".overwatch.json": config, "bin/claude": claude, failing: "1\n" });
  expect((await json("tests run")).status).toBe("plugin ~ 1 inherited");
  write("failing", "2\n");
  expect((await json("tests run")).status).toMatch(/^plugin ✗ 2 failed/);
});

test("triage and the gate select by name or language, and a name that selects nothing is warned of", async () => {
  const protected_actions = [
    { tool: "Bash", command: "\\bgit\\s+push\\b", checks: ["zanity"] },
    { tool: "Publish", checks: ["zanity", "JS"] },
  ];
  const tests = (mine) => nodeTests({ TestAdd: FAIL, old: FAIL, mine });
  const { write, cli, json, event } = await checkout({
    ".overwatch.json": { gate: { inherited: "allow", protected_actions } },
    "services/api/a.test.js": tests(""),
  });
  expect(await cli("tests run")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('"zanity", which is no check'),
  });
  const total = async (words) => (await json(`tests triage ${words}`)).failures.length;
  const filters = ["--limit 20", "--check js --match testadd --limit 10", "--check API", "--offset 20 --limit 20"];
  expect(await Promise.all(filters.map(total))).toEqual([2, 1, 2, 0]);

  const push = { tool_name: "bash", tool_input: { command: "git push" } };
  expect((await event("PreToolUse", { tool_name: "publish" })).deny).toBeUndefined();
  write("services/api/a.test.js", tests(FAIL));
  const { deny } = await event("PreToolUse", { tool_name: "publish" });
  expect(deny).toMatch(/✗ a.test.js > mine.*the reason.*2 inherited failures besides/s);
  expect(deny).not.toContain("TestAdd");
  const { deny: denied, notice } = await event("PreToolUse", push);
  expect([denied, notice]).toEqual([undefined, expect.stringContaining('"zanity", which is no check')]);
});

test('"block" holds the stop until the backlog is fixed', async () => {
  const files = { ".overwatch.json": { gate: { inherited: "block" } }, "a.test.js": nodeTests({ old: FAIL }) };
  const { write, event } = await checkout(files);
  expect((await event("Stop")).block).toContain("the reason");
  write("a.test.js", nodeTests({ old: "" }));
  expect((await event("Stop")).block).toBeUndefined();
});

test("a run that hangs, or whose count tells nothing, holds the stop once", async () => {
  const config = { baseline: ["sh", "run.sh"], gate: { protected_actions: [{ tool: "Publish" }] } };
  const counts = (failed, passed) => `echo ${failed} failed, ${passed} passed; exit 1`;
  const { write, cli, json, event } = await checkout({ ".overwatch.json": config, "run.sh": counts(4, 6) });
  await cli("tests run");
  await event("SessionStart");
  await until("the watcher is up", async () => (await json("tests status")).watcher === "up");
  write("run.sh", counts(3, 1));
  expect((await event("Stop")).block).toContain("3 failed among 4 tests, but the backlog was taken among 10");
  expect(await event("Stop")).toMatchObject({ notice: "[tests] tests ? could not tell: 3 failed, 1 passed" });
  expect((await event("PreToolUse", { tool_name: "Publish" })).deny).toContain("may be hidden");
  expect((await cli("tests run")).code).toBe(2);
  await cli("tests accept");
  expect(await cli("tests run")).toMatchObject({ code: 0, stdout: "tests ~ 1 passed, 3 inherited\n" });

  write(".overwatch.json", { baseline: ["sleep", "600"], timeout_seconds: 1 });
  expect((await event("Stop")).block).toContain("no result within 1 s");
  expect((await event("Stop")).block).toBeUndefined();
});

test("a package that joins a workspace inherits nothing", async () => {
  const manifest = { scripts: { test: "node --test" } };
  const files = {
    "package.json": { workspaces: ["*"] },
    "a/package.json": manifest,
    "a/a.test.js": nodeTests({ old: FAIL }),
  };
  const { write, json } = await checkout(files);
  await json("tests run");
  write("b/b.test.js", nodeTests({ mine: FAIL }));
  write("b/package.json", manifest);
  expect((await json("tests run")).status).toBe("js a ~ 1 inherited · js b ✗ 1 failed: b.test.js > mine");
});

test("the launcher answers a tool call's hooks by itself until there is news, a rule or another listener", async () => {
  const { scratch, write, cli, inputOf } = await checkout({ "a.test.js": nodeTests({ mine: "" }) });
  const spy = join(scratch, "node");
  const script = `#!/bin/sh\n[ "$2" != gate ] && [ "$2" != hook ] || : >"$NOTE"\nexec '${process.execPath}' "$@"\n`;
  writeFile(spy, script, 0o755);
  const needsNode = async (name, more) => {
    const note = join(scratch, `started-${performance.now()}`);
    const words = `${name === "PreToolUse" ? "gate check" : "hook event"} --with=tests --client claude`;
    const { code, stdout } = await cli(words, inputOf(name, { tool_name: "Bash", ...more }), {
      OPSBOT_NODE: spy,
      NOTE: note,
    });
    expect(code).toBe(0);
    return existsSync(note) && (stdout || true);
  };
  await cli("tests run");
  expect(await needsNode("PreToolUse")).toBe(true);
  expect([await needsNode("PostToolUse"), await needsNode("PreToolUse")]).toEqual([false, false]);
  expect([
    await needsNode("PreToolUse", { agent_id: "a1" }),
    await needsNode("PostToolUse", { agent_id: "a1" }),
  ]).toEqual([true, false]);

  write("a.test.js", nodeTests({ mine: FAIL }));
  await cli("tests run");
  expect(await needsNode("PostToolUse")).toContain("has a regression");
  expect(await needsNode("PostToolUse")).toBe(false);
  write(".overwatch.json", { gate: { protected_actions: [{ tool: "Publish" }] } });
  expect([await needsNode("PreToolUse"), await needsNode("PreToolUse")]).toEqual([true, true]);
  expect(await needsNode("Stop")).toContain("hold 1 of 3");
  await needsNode("SessionEnd");
});

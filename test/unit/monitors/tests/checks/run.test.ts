import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCheck } from "../../../../../monitors/tests/checks/run.ts";
import { claimEvent } from "../../../../../src/agent/hooks/claims.ts";
import { readText } from "../../../../../src/system/files/files.ts";
import { identify } from "../../../../../src/system/process/identity.ts";
import { run } from "../../../../support/bot.ts";
import { projectOf } from "./project.ts";

const sh = (script: string, ...args: string[]) => ["sh", "-c", script, "sh", ...args];

function start(config: object, options = {}) {
  const project = projectOf({ ".overwatch.json": config });
  const log = join(project.stateDir, "run.log");
  return { log, run: runCheck(project.checks()[0], { log, timeout: 60_000, ...options }) };
}

test.for([
  [{ baseline: sh("echo 3 passed") }, { outcome: "green", passed: 3 }],
  [{ baseline: sh("exit 3") }, { outcome: "red", failed: 1, failures: [] }],
  [{ baseline: sh("kill -9 $$") }, { outcome: "red", report: expect.stringContaining("SIGKILL") }],
  [{ baseline: sh("echo 2 failed, 1 passed; exit 1") }, { outcome: "red", failed: 2, passed: 1 }],
  [{ baseline: sh("echo 0 bad"), failed: "\\d+ bad" }, { outcome: "green" }],
  [
    { baseline: sh("echo BAD one"), failed: "^BAD (.*)" },
    { outcome: "red", failures: [{ name: "one" }] },
  ],
  [{ baseline: sh("echo Tests: 2 failed, 1 passed; echo '  4 passing'; exit 1") }, { failed: 2, passed: 5, tried: 7 }],
  [{ baseline: sh("echo not ok 1 - printed by a test; echo 1..1") }, { outcome: "green" }],
  [{ baseline: sh("echo 'error: Failed to download `x`'; exit 1") }, { outcome: "unrun" }],
  [{ baseline: ["no-such-runner"] }, { outcome: "unrun", reason: expect.stringContaining("not installed") }],
  [{ baseline: sh("no-such-runner") }, { outcome: "unrun", reason: expect.stringContaining("not found") }],
  [{ baseline: sh("true", "{report}") }, { outcome: "unrun", reason: expect.stringContaining("no report") }],
  [
    { baseline: sh('echo "<a" >"$1"', "{report}") },
    { outcome: "unrun", reason: expect.stringContaining("cannot be read") },
  ],
  [
    { baseline: sh(`echo '<testcase name="t"><failure>&#27;no</failure></testcase>' >"$1"`, "{report}") },
    { outcome: "red", failures: [{ name: "t", message: "no" }] },
  ],
  [
    { argv: sh("echo done: 2 bad; echo done: 5 bad; sleep 600"), summary: "^done", failed: "(\\d+) bad" },
    { outcome: "red", failed: 2 },
  ],
  [{ argv: sh("echo 4 passed; sleep 600") }, { outcome: "green", passed: 4 }],
  [
    { argv: sh("echo starting"), summary: "^done" },
    { outcome: "unrun", reason: expect.stringContaining("summary") },
  ],
])("%j", async ([config, result]) => {
  expect(await start(config).run).toMatchObject(result);
});

test("a time-out could not run", async () => {
  expect(await start({ baseline: ["sleep", "600"] }, { timeout: 50 }).run).toMatchObject({
    outcome: "unrun",
    hung: true,
  });
});

test("an abort also ends a process that has left the group", async () => {
  const stop = new AbortController();
  const { log, run } = start(
    { baseline: sh("setsid sh -c 'echo $$; exec sleep 600' & wait") },
    { signal: stop.signal },
  );
  await expect.poll(() => readText(log), { timeout: 30_000 }).toMatch(/^\d+\n/);
  stop.abort();
  expect(await run).toBeUndefined();
  await expect.poll(() => identify(Number(readText(log))), { timeout: 30_000 }).toBeUndefined();
});

test("a git hook's variables do not reach the runner", async () => {
  vi.stubEnv("GIT_INDEX_FILE", "index");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await start({ baseline: sh('test -z "$GIT_INDEX_FILE"') }).run).toMatchObject({ outcome: "green" });
});

test("the report leads with failures, has no colours, is cut in the middle and links the full log", async () => {
  const { log, run } = start({ baseline: sh("seq 9000; printf '\\033[31mBAD one\\n'; seq 9001"), failed: "^BAD (.*)" });
  const { report } = await run;
  expect(report).toMatch(/^1 failed, 0 passed\n\n✗ one\n {2}BAD one\n\n1\n[\d\n]+\[… cut …\][\d\n]+9001\n\nFull log: /);
  expect(report.length).toBeLessThanOrEqual(8000);
  expect(report.endsWith(log)).toBe(true);
  expect(readFileSync(log, "utf8")).toContain("\n4500\n");
});

test("a lock in the git folder that trips node --test is no failure", async () => {
  const tripping =
    'mkdir -p .git; [ -e tried ] && [ "$1" ] && rm -f .git/lock || ln -sf nowhere .git/lock; touch tried';
  const baseline = (passing: string) => sh(`${tripping}; exec "${process.execPath}" --test`, passing);
  expect(await start({ baseline: baseline("soon gone") }).run).toMatchObject({ outcome: "green" });
  // Later versions of Node do not look there.
  const outcome = process.version.startsWith("v20.") ? "unrun" : "green";
  expect(await start({ baseline: baseline("") }).run).toMatchObject({ outcome });
});

test("the hooks leave nothing in the checkout that trips it", async () => {
  const { root } = projectOf({});
  claimEvent({ stateDir: join(root, ".git/opsbot"), now: Date.now }, "event", "project");
  expect(await run(process.execPath, ["--test"], { cwd: root, env: {} })).toMatchObject({ code: 0 });
});

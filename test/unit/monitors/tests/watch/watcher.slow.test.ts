import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { freshBoard } from "../../../../../monitors/tests/watch/fresh.ts";
import { identify } from "../../../../../src/system/process/identity.ts";
import { shellProject } from "../../../../support/tested-project.ts";
import { until } from "../../../../support/until.ts";

const LIMIT = 30_000;
const WAITS = "while [ -e ../hold ]; do sleep 0.02; done";

test.each(["git", "folder"])("in a %s project, an edit is reported, and so is its fix", async (kind) => {
  const { watch, settled, write, board, exists } = await shellProject({ kind });
  watch();
  await settled("green");
  write("code.js", "bad");
  await settled("red");
  write("code.js", "good");
  await settled("green");
  expect(board().notices.map((notice) => notice.kind)).toEqual(["regression", "recovered"]);
  expect(exists("../home/.local/state/opsbot/tests")).toBe(kind === "folder");
});

test("a newer edit ends the run, whose result is discarded", async () => {
  const { watch, settled, write, path, runs, board } = await shellProject({ script: WAITS });
  watch();
  await settled("green");
  write("../hold", "");
  write("code.js", "bad");
  const stale = await until("a run begins", () => runs()[1]);
  write("code.js", "good");
  await until("another begins", () => runs()[2]);
  expect(identify(stale)).toBeUndefined();
  rmSync(path("../hold"));
  await settled("green");
  expect(board().notices).toEqual([]);
});

test("ignored files, output folders, git and the loop's logs start no run", async () => {
  const { watch, settled, write, git, runs, project } = await shellProject({ kind: "bot" });
  write(".gitignore", "*.log\nscratch/\n");
  watch();
  await settled("green");
  for (const name of ["a.log", "scratch/a.js", "node_modules/a/a.js", "logs/cycle.jsonl"]) write(name, "x");
  git("add", ".gitignore", "logs");
  git("commit", "-qm", "Log");
  expect(await freshBoard(project, LIMIT)).toMatchObject({ current: true });
  write("new/deep/er.js", "x");
  await until("the new folder is seen", () => runs().length > 1);
  await settled("green");
  write("new/deep/er.js", "y");
  await until("it is watched", () => runs().length > 2);
  await settled("green");
  expect(runs()).toHaveLength(3);
});

test("a folder that held only ignored files, or was ignored itself, is watched once it matters", async () => {
  const { watch, settled, write, runs } = await shellProject();
  write(".gitignore", "*.log\nlater/\n");
  for (const name of ["notes/a.log", "later/a.js"]) write(name, "");
  watch();
  await settled("green");
  for (const [name, text] of [
    ["notes/a.js", ""],
    [".gitignore", ""],
    ["later/a.js", "x"],
  ]) {
    const before = runs().length;
    write(name, text);
    await until(`${name} starts a run`, () => runs().length > before);
    await settled("green");
  }
  expect(runs()).toHaveLength(4);
});

test.each([
  ["the same file", "echo $$ >report.txt", 4],
  ["a new file each time", "echo >tmp-$$; sleep 0.1", 4],
  ["code", "echo $$ >made.js", 11],
])("tests that write %s do not run for ever", async (_, script, most) => {
  const { watch, board, runs, write, settled } = await shellProject({ script });
  watch();
  let [seen, still] = [0, 0];
  await until("the runs stop", () => {
    still = board().current && runs().length === seen ? still + 1 : 0;
    seen = runs().length;
    return still > 8;
  });
  expect(seen).toBeLessThanOrEqual(most);
  write("code.js", "bad");
  await settled("red");
});

test("a project that is scaffolded, switched off or misconfigured is followed with no restart", async () => {
  const { watch, board, write, read, path, settled } = await shellProject();
  const config = read(".overwatch.json");
  rmSync(path(".overwatch.json"));
  watch();
  await until("it has looked", () => board().current);
  expect(board().checks).toEqual([]);
  write(".overwatch.json", config);
  await settled("green");
  write("code.js", "bad");
  await settled("red");
  write(".overwatch.json", "{");
  await until("the fault shows", () => board().checks[1]?.outcome === "unrun");
  expect(board().checks[0]?.regressions).toHaveLength(1);
  write(".overwatch.json", '{"enabled": false}');
  await until("it is off", () => !board().enabled);
  write(".overwatch.json", config);
  await settled("red");
  expect(board().checks).toMatchObject([{ inherited: 0, regressions: [{}] }]);
});

test("a bot follows the file at HEAD", async () => {
  const { watch, board, write, git, settled, project } = await shellProject({ kind: "bot" });
  watch();
  write(".overwatch.json", '{"enabled": false}');
  expect(await freshBoard(project, LIMIT)).toMatchObject({ enabled: true });
  await settled("green");
  git("commit", "-qam", "Switch off");
  await until("it is off", () => !board().enabled);
});

test("a second watcher waits, takes over, and makes no backlog of a regression", async () => {
  const { watch, settled, write, runs, board } = await shellProject();
  const stop = watch();
  await settled("green");
  watch();
  write("code.js", "bad");
  await settled("red");
  expect(runs()).toHaveLength(3);
  await stop();
  await until("the second has run", () => runs().length === 4 && board().current);
  expect(board()).toMatchObject({ watcher: "up", checks: [{ inherited: 0, regressions: [{}] }] });
});

test.each([true, false])("a fresh board covers the last edit and reruns nothing (watched: %s)", async (watched) => {
  const { watch, settled, write, runs, project } = await shellProject();
  if (watched) {
    watch();
    await settled("green");
  }
  for (const text of ["good", "bad!", "good", "bad!"]) {
    write("code.js", text);
    const board = await freshBoard(project, LIMIT);
    expect(board.current).toBe(true);
    expect(board.checks[0]?.regressions).toHaveLength(text === "good" ? 0 : 1);
  }
  const before = runs();
  expect(await freshBoard(project, LIMIT)).toMatchObject({ current: true });
  expect(runs()).toEqual(before);
});

test("a fresh board says so when its time runs out, and leaves no run behind", async () => {
  const { write, runs, project } = await shellProject({ script: WAITS });
  write("../hold", "");
  expect(await freshBoard(project, 300)).toMatchObject({ current: false });
  expect(runs().filter(identify)).toEqual([]);
});

test("a failure shows during its rerun, and holds nothing if it then passes", async () => {
  const script = `if rm ../flake 2>/dev/null; then exit 1; fi; ${WAITS}`;
  const { watch, settled, write, path, board } = await shellProject({ script });
  watch();
  await settled("green");
  for (const name of ["../flake", "../hold", "code.js"]) write(name, "");
  await until("it shows", () => board().checks[0]?.suspects);
  expect(board()).toMatchObject({ current: false, checks: [{ regressions: [] }] });
  rmSync(path("../hold"));
  await settled("green");
  expect(board().notices).toMatchObject([{ kind: "flaky" }]);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { watcherFile } from "../../../../../monitors/tests/board/store.ts";
import { statusLine } from "../../../../../monitors/tests/board/words.ts";
import { holdWatcher, releaseWatcher, supervisorFile } from "../../../../../monitors/tests/watch/sessions.ts";
import { pidOf, processState } from "../../../../../src/system/process/identity.ts";
import { shellProject } from "../../../../support/tested-project.ts";
import { until } from "../../../../support/until.ts";

test("the watcher outlives /clear and its own crash, and ends with the last client", async () => {
  const { project, board, settled, write } = await shellProject();
  const client = spawn("sleep", ["100"]);
  onTestFinished(() => void client.kill());
  await Promise.all(["one", "two"].map((session) => holdWatcher(project, { session, pid: client.pid })));
  await settled("green");
  const [supervisor, first] = [supervisorFile.read(project), watcherFile.read(project)];

  for (const session of ["one", "two"]) await releaseWatcher(project, session);
  await holdWatcher(project, { session: "three", pid: client.pid });
  expect(supervisorFile.read(project)).toBe(supervisor);

  // The supervisor would end this state within a second.
  process.kill(pidOf(supervisor), "SIGSTOP");
  process.kill(pidOf(first), "SIGKILL");
  await until("it shows as down", () => statusLine(board()) === "sh ✓ · watcher down").finally(() =>
    process.kill(pidOf(supervisor), "SIGCONT"),
  );
  write("code.js", "bad");
  await settled("red");
  const second = watcherFile.read(project);

  client.kill();
  await once(client, "exit");
  // This hook was still running when its client died.
  await holdWatcher(project, { session: "three", pid: client.pid });
  await until("both have ended", () => [supervisor, second].every((each) => each && processState(each) === "gone"));
  expect(board().watcher).toBe("off");
});

test("a bot that has the monitor starts no watcher of its own", async () => {
  const { project, script, board } = await shellProject({ kind: "bot" });
  script("monitor.d/tests", "true");
  await holdWatcher(project, { session: "one", pid: process.pid });
  expect(supervisorFile.read(project)).toBeNull();
  expect(board().watcher).toBe("down");
});

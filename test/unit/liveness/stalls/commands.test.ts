import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { CLIENTS } from "../../../../src/clients/index.ts";
import { sampleCommands } from "../../../../src/liveness/stalls/commands.ts";
import { until } from "../../../support/until.ts";

const SESSION = { id: `session-${process.pid}`, pid: process.pid };
const CLAUDE = { CLAUDE_PID: String(process.pid) };
const PROJECT = { CLAUDE_PROJECT_DIR: "/project" };

function start(script, variables) {
  const child = spawn("sh", ["-c", script], {
    env: { PATH: process.env.PATH, ...variables },
    detached: true,
    stdio: "ignore",
  });
  onTestFinished(() => void process.kill(-Number(child.pid), "SIGKILL"));
  return child.pid;
}

// The variables are those that the real clients give.
test.each([
  ["claude", CLAUDE, [PROJECT, { ...CLAUDE, ...PROJECT }, { CLAUDE_PID: "1" }]],
  ["codex", { CODEX_SESSION_ID: SESSION.id }, [{}, { CODEX_SESSION_ID: "another" }]],
])("%s's commands are measured with their children, and its hooks and servers are not", async (client, own, others) => {
  for (const variables of others) start("sleep 60", variables);
  const pid = start("env -i sh -c 'echo hello; while :; do :; done'; true", own);
  const sample = () => sampleCommands((each) => CLIENTS[client].activity.isCommand(each, SESSION), Date.now());
  await until("it has used CPU and printed", () =>
    sample().some((each) => each.cpuTime >= 20 && each.bytesWritten >= "hello".length),
  );
  expect(sample()).toMatchObject([{ pid }]);
});

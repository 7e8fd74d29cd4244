import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventOf } from "../../../../src/agent/hooks/events.ts";
import { parseHookInput } from "../../../../src/agent/hooks/input.ts";

const bot = { settings: { name: "hook-payloads", loop: { prompt: "/loop Run a cycle." } }, now: Date.now };

test.each([
  ["prompt-loop", { type: "prompt", byPerson: false }],
  ["prompt-wake-up", { type: "prompt", byPerson: false }],
  ["prompt-task-notification", { type: "prompt", byPerson: false }],
  ["stop-background", { type: "stop", background: true, wakes: [] }],
  ["stop-armed", { type: "stop", background: false, wakes: [{ at: expect.any(Number), prompt: "Run a cycle." }] }],
  ["stop-failure-429", { type: "failure", kind: "plan-limit" }],
])("%s, as the real Claude Code sent it", (name, expected) => {
  const input = parseHookInput(
    readFileSync(join(import.meta.dirname, `../../../support/fixtures/sessions/claude-${name}.json`), "utf8"),
  );
  expect(eventOf(bot, { client: "claude", input, pid: "" }, { id: "" })).toMatchObject(expected);
});

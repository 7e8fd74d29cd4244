import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLIENTS } from "../../../../src/clients/index.ts";
import { readTrail } from "../../../../src/liveness/stalls/trail.ts";
import { packageRoot } from "../../../support/bot.ts";

// The fixtures are the calls and results of the real clients, less the fields that say nothing of them.
test.each([
  ["claude", "claude", "failed running done", { tool: "Bash", subject: "echo hi; tail -f /dev/null" }],
  ["codex", "codex", "failed unchanged unchanged", { tool: "exec_command", subject: "echo hi; tail -f /dev/null" }],
  ["codex-javascript", "codex", "failed failed done unchanged unchanged unchanged unchanged", undefined],
])("the calls of %s", (name, client, outcomes, awaited) => {
  const path = join(packageRoot, `test/support/fixtures/calls/${name}.jsonl`);
  const { activity } = CLIENTS[client];
  const rows = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const results = rows.flatMap((row) => activity.activityOf(row)).flatMap(({ outcome }) => outcome ?? []);
  expect(results.join(" ")).toBe(outcomes);
  expect(readTrail(activity, path)).toMatchObject({
    progressAt: Date.parse(rows.at(-1).timestamp),
    awaited,
    background: { subject: awaited ? "tail -f /dev/null | cat" : "sleep 20" },
  });
});

test("a transcript in a format that we do not know says nothing of progress", () => {
  expect(
    readTrail(CLIENTS.claude.activity, join(packageRoot, "test/support/fixtures/calls/codex.jsonl")),
  ).toBeUndefined();
});

import { chmodSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { rerun } from "../../../../../monitors/tests/watch/fresh.ts";
import { watchBot } from "../../../../../monitors/tests/watch/in-bot.ts";
import { emitRedacted } from "../../../../../src/monitor-api.ts";
import { shellProject } from "../../../../support/tested-project.ts";

vi.mock("../../../../../src/monitor-api.ts", async (original) => ({
  ...(await original<object>()),
  emitRedacted: vi.fn(),
}));
vi.mock("../../../../../monitors/tests/watch/follow.ts", () => ({ boardsOf: () => [{}] }));

const baseline = ["sh", "-c", "! grep -q bad code.js"];

test("checks that are renamed together keep their regressions", async () => {
  const { write, project } = await shellProject();
  write(".overwatch.json", JSON.stringify({ name: "sh", baseline, checks: { b: { baseline } } }));
  await rerun(project);
  write("code.js", "bad");
  await rerun(project);
  write(".overwatch.json", JSON.stringify({ name: "c", baseline, checks: { d: { baseline } } }));
  const kept = { inherited: 0, regressions: [{}] };
  expect((await rerun(project)).checks).toMatchObject([kept, kept]);
});

test("a checker's warning that is gone was fixed, and is a regression if it returns", async () => {
  const { write, path, project } = await shellProject();
  write(".venv/bin/zanity", "#!/bin/sh\ncat findings\n");
  chmodSync(path(".venv/bin/zanity"), 0o755);
  for (const findings of ["a.js:1: warning: long", "", "a.js:1: warning: long", ""]) {
    write("findings", findings);
    await rerun(project);
  }
  expect((await rerun(project)).notices.map(({ kind }) => kind)).toEqual(["backlog", "regression", "recovered"]);
});

test("in a bot, a failure that is removed becomes an item", async () => {
  const { write, git, project } = await shellProject({ kind: "bot" });
  await rerun(project);
  write("code.js", "bad");
  await rerun(project);
  git("rm", "-q", ".overwatch.json");
  git("commit", "-qm", "Drop the check");
  await rerun(project);
  if (project.bot) await watchBot(project.bot);
  expect(vi.mocked(emitRedacted).mock.lastCall?.[1]).toMatchObject([
    { text: expect.stringContaining("Removed, not fixed") },
  ]);
});

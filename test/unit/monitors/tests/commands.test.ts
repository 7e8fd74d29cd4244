import { expect, onTestFinished, test } from "vitest";
import { acceptReply, runReply, statusReply, triageReply } from "../../../../monitors/tests/replies.ts";
import { nodeTests, shellProject } from "../../../support/tested-project.ts";
import { until } from "../../../support/until.ts";

const FAIL = 'throw new Error("No Money")';

test("run, status, accept and triage, with node --test", async () => {
  const { root, write } = await shellProject({ kind: "folder" });
  const aim = { folder: root, now: Date.now, json: false };
  write(".overwatch.json", "{}");
  expect(await statusReply(aim)).toMatchObject({ text: "no results yet" });
  expect(await runReply(aim)).toMatchObject({ text: "no checks found", exit: "unusable" });

  write("a.test.js", nodeTests({ adds: "", refunds: FAIL }));
  expect(await runReply(aim)).toMatchObject({ text: expect.stringContaining("backlog"), exit: "done" });
  write("a.test.js", nodeTests({ adds: "throw 1", refunds: FAIL }));
  expect((await statusReply(aim)).text).toBe("js ~ 1 passed, 1 inherited · out of date");
  expect(await runReply(aim)).toMatchObject({ exit: "refused" });
  expect((await statusReply(aim)).text).toMatch(/^js ✗ 2 failed: .*adds \(1 inherited\)$/);

  expect((await acceptReply(aim)).text).toMatch(/^1 regression moved/);
  expect((await statusReply(aim)).text).toBe("js ~ 2 inherited");
  expect((await triageReply(aim, { limit: "1" })).text).toMatch(/refunds.*1-1 of 2 .*--offset 1$/s);
  expect((await triageReply(aim, { check: "JS", match: "no money" })).json).toMatchObject({ total: 1 });
  await expect(triageReply(aim, { limit: "x" })).rejects.toThrow("--limit must be a whole number");
  await expect(triageReply(aim, { check: "go" })).rejects.toThrow('No check is called "go". They are: js.');
});

test("tests watch prints a line for each result", async () => {
  const { cli, write } = await shellProject();
  const watching = cli("tests watch");
  onTestFinished(async () => {
    watching.child.kill();
    await watching;
  });
  let printed = "";
  watching.child.stdout.on("data", (text) => {
    printed += text;
  });
  await until("the first result", () => printed);
  write("code.js", "bad");
  await until("the second", () => printed.includes("✗"));
  expect(printed).toBe("sh ✓\nsh ✗ 1 failed: unnamed failures\n");
});

test("neither a new name for a check nor a git init makes backlog of a regression", async () => {
  const { root, write, read, git } = await shellProject({ kind: "folder" });
  const run = async () => (await runReply({ folder: root, now: Date.now, json: false })).exit;
  expect(await run()).toBe("done");
  write("code.js", "bad");
  expect(await run()).toBe("refused");
  write(".overwatch.json", read(".overwatch.json").replace('"name":"sh"', '"name":"shell"'));
  expect(await run()).toBe("refused");
  git("init", "-q");
  expect(await run()).toBe("refused");
});

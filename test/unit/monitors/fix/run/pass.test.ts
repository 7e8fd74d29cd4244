import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { AgentPrActuator, actuators } from "../../../../../monitors/fix/actuators.ts";
import { pickers } from "../../../../../monitors/fix/pickers.ts";
import { makeProject, mend } from "../../../../support/fix.ts";

const pickedBy = async (loop) => (await loop.run({ dryRun: true })).signals?.map(({ location }) => location);

test("each of two equal signals gets a pull request, and then both are claimed", async () => {
  const { loop, forge, fileIn, git, tmp } = makeProject({ "a.txt": "BAD\nBAD\n" });
  const hooks = { setup: "touch installed", preCommit: "echo end >> a.txt", verify: "touch report" };
  expect(await loop({ config: { hooks } }).run()).toMatchObject({ status: "pr-opened", pr: { number: 1 } });
  expect(forge.prs[0]).toMatchObject({ labels: ["no-bad-lines"], title: "No bad lines: fix 1 signal in a.txt" });
  expect(forge.prs[0].branch).toMatch(/^control-loop\/no-bad-lines-\d{8}-\w{6}$/);
  expect(forge.prs[0].body).toContain("`hooks.verify` passed: `touch report`");
  expect(git("diff", "--name-only", "main", forge.prs[0].branch)).toBe("a.txt");
  expect(fileIn(1, "a.txt")).toBe("good\nBAD\nend");

  expect((await loop({ config: { maxOpenPrCount: 1 } }).run()).summary).toContain("maxOpenPrCount is 1");
  await loop().run();
  expect(fileIn(2, "a.txt")).toBe("BAD\ngood");
  expect(await loop().run()).toMatchObject({ status: "skipped", summary: expect.stringContaining("2 claimed") });
  expect(readdirSync(tmp)).toEqual([]);
});

test("a fork's claims never count, and a closed pull request's only with respectClosed", async () => {
  const { loop, forge } = makeProject();
  const respectful = loop({ config: { respectClosed: true } });
  await loop().run();
  forge.prs[0].fork = true;
  expect(await pickedBy(loop())).toHaveLength(1);
  Object.assign(forge.prs[0], { fork: false, state: "closed" });
  expect(await pickedBy(loop())).toHaveLength(1);
  expect(await pickedBy(respectful)).toBeUndefined();
  forge.prs[0].state = "merged";
  expect(await pickedBy(respectful)).toHaveLength(1);
});

test("of two overlapping runs, one opens the pull request", async () => {
  const { loop, forge } = makeProject();
  const results = await Promise.all([loop().run(), loop().run()]);
  expect(results.map(({ status }) => status).sort()).toEqual(["pr-opened", "skipped"]);
  expect(forge.prs).toHaveLength(1);
});

test("only what is left is retried, with a note and its new line", async () => {
  const { loop, agent, scratch, fileIn } = makeProject({ "a.txt": "BAD 1\nBAD 2\n", "how.md": "\uFEFFBe brief.\r\n" });
  agent.script = (told, turn) => ["sed -i 1d a.txt", "true"][turn - 1] ?? mend(told);
  const actuator = new AgentPrActuator({ instructions: actuators.fromFile(join(scratch, "work/how.md")) });
  await loop({ actuator, picker: pickers.count(2) }).run();
  expect(agent.told.map((told) => told.includes("try another way"))).toEqual([false, false, true]);
  expect(agent.told[2]).toMatch(/^Be brief\.\n\n.*> a\.txt:1: BAD 2/s);
  expect(agent.prepared).toBe(1);
  expect(fileIn(1, "a.txt")).toBe("good 2");
});

test("equal signals each get their turn while their lines move", async () => {
  const { loop, agent, fileIn } = makeProject({ "a.txt": "BAD\nBAD\nBAD\nfine\n" });
  agent.script = (told) => mend(told).replace("s/BAD/good/", "d");
  expect((await loop({ picker: pickers.count(3), config: { maxFixAttempts: 1 } }).run()).status).toBe("pr-opened");
  expect(fileIn(1, "a.txt")).toBe("fine");
});

test("a deleted file is flagged, and all that went with it is claimed", async () => {
  const { loop, agent, forge } = makeProject({ "a.txt": "BAD 1\nBAD 2\n" });
  agent.script = () => "rm a.txt";
  await loop().run();
  expect(forge.prs[0].body).toContain("Deletes 1 file\n\n- `a.txt`");
  expect(await pickedBy(loop())).toBeUndefined();
});

test.for([
  ["a new signal", { preCommit: "echo BAD > b.txt" }, "fix-failed", "brought in b.txt:1"],
  ["a failing preCommit", { preCommit: (box) => box.exec("exit 4") }, "fix-failed", "preCommit exited with 4"],
  ["failing tests", { verify: "echo 1 failed $KEY; exit 1" }, "fix-failed", "exited with 1: 1 failed [KEY]"],
  ["tests that undo the fix", { verify: "git checkout -q ." }, "fix-failed", "still there"],
  ["a failing setup", { setup: "exit 3" }, "error", "hooks.setup exited with 3"],
])("nothing is pushed after %s", async ([, hooks, status, reason]) => {
  const { loop, branches, tmp } = makeProject();
  const result = await loop({ config: { hooks, env: { KEY: "hunter22" } } }).run();
  expect(result).toMatchObject({ status, summary: expect.stringContaining(reason) });
  expect(branches()).toEqual(["main"]);
  expect(readdirSync(tmp)).toEqual([]);
});

test("a sensor or a picker that misbehaves is an error", async () => {
  const { loop } = makeProject();
  expect(await loop({ sensor() {} }).run()).toMatchObject({
    status: "error",
    summary: expect.stringContaining("list of signals"),
  });
  expect((await loop({ picker: () => [{ message: "made up" }] }).run()).summary).toContain("not given: made up");
});

test("failing signals take turns at the back, whatever the picker prefers", async () => {
  const { loop, agent } = makeProject({ "a.txt": "BAD\nBAD\n", "b.txt": "BAD\n" });
  const stubborn = loop({ picker: pickers.busiestFile(1), config: { maxFixAttempts: 1 } });
  agent.script = (_, turn) => (turn === 1 ? "exit 9" : "true");
  const turns = [await stubborn.run(), await stubborn.run(), await stubborn.run()];
  expect(turns.map(({ status, signals }) => `${status} ${signals[0].location.file}`)).toEqual([
    "error a.txt",
    "fix-failed b.txt",
    "fix-failed a.txt",
  ]);
});

test("a pushed fix whose pull request failed is opened by the next run", async () => {
  const { loop, forge, agent, branches } = makeProject();
  vi.spyOn(forge, "openPullRequest").mockRejectedValueOnce(new Error("502"));
  const failed = await loop().run();
  expect(failed.status).toBe("error");
  expect(failed.summary).toContain(`pushed ${branches()[0]}`);
  expect(await loop().run()).toMatchObject({ status: "pr-opened" });
  expect(branches()).toEqual([forge.prs[0].branch, "main"]);
  expect(agent.told).toHaveLength(1);
});

test("a pull request that was opened but not answered for is not opened again", async () => {
  const { loop, forge } = makeProject();
  const open = forge.openPullRequest.bind(forge);
  vi.spyOn(forge, "openPullRequest").mockImplementation((wanted) => open(wanted).then(() => Promise.reject("reset")));
  await loop().run();
  expect(await loop().run()).toMatchObject({ status: "pr-opened", pr: { number: 1 } });
  expect(forge.prs).toHaveLength(1);
});

test("an actuator of one's own may end the run itself", async () => {
  const { loop, agent, branches } = makeProject();
  const act = async ({ label, displayLabel, sense }) => ({
    status: "no-changes",
    summary: `${label}, ${displayLabel}, ${(await sense()).length}`,
  });
  expect((await loop({ actuator: { act } }).run()).summary).toBe("no-bad-lines, No bad lines, 1");
  expect((await loop({ actuator: { act: async () => true } }).run()).summary).toContain("must return nothing");
  expect([agent.prepared, branches()]).toEqual([0, ["main"]]);
});

test("notifications share a thread, skip quiet runs and outlive a dead destination", async () => {
  const { loop, forge, agent } = makeProject();
  const word = ({ status }) => status;
  const handlers = { onSuccess: word, onFailure: word, onCommentsApplied: word };
  const chat = { key: "chat", ...handlers, send: vi.fn(async () => ({ thread: "7" })) };
  const dead = { key: "dead", ...handlers, send: () => Promise.reject(new Error("refused")) };
  const mute = { key: "mute", onSuccess() {}, send: vi.fn() };
  const told = loop({ config: { notifications: [dead, mute, chat] } });
  await told.run();
  await told.run();
  forge.comment(1, "More.");
  agent.script = () => "echo more >> a.txt";
  await told.applyPrComments(1);
  await told.applyPrComments(2);
  expect(chat.send.mock.calls).toEqual([
    ["pr-opened", undefined],
    ["comments-applied", { thread: "7" }],
    ["error", undefined],
  ]);
  expect(mute.send).not.toHaveBeenCalled();
});

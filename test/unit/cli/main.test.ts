import { expect, test } from "vitest";
import { makeBot, run } from "../../support/bot.ts";
import { until } from "../../support/until.ts";

test("each exit code of a cycle, with --json as one value on stdout", async () => {
  const bot = makeBot();
  const step = async (words, session = "me") => {
    const { code, stdout, stderr } = await bot.cli(`${words} --json`, { env: { CODEX_SESSION_ID: session } });
    return [code, stderr || JSON.parse(stdout).outcome];
  };
  expect(await step("cycle begin")).toEqual([20, "degraded"]);
  expect(await step("cycle begin", "them")).toEqual([30, "wait"]);
  expect(await step("cycle end")).toEqual([2, "opsbot-core: --records is required. Give a whole number, 0 or more.\n"]);
  expect(await step("cycle end --records 0")).toEqual([0, "finished"]);
  expect(await step("cycle end --records 0")).toEqual([
    1,
    expect.stringMatching(/^opsbot-core: No cycle is open.*\n$/),
  ]);
  bot.script("heartbeat.d/10-chat", `echo '{"key":"a"}'`);
  expect(await step("check")).toEqual([10, "new"]);
});

test("the follow-up command works as printed, from anywhere", async () => {
  const bot = makeBot({}, { folder: `it's 100% $HOME & "co"` });
  bot.script("heartbeat.d/10-chat", `echo '{"key":"a"}'`);
  const [, command] = /^When done: (.*)N$/m.exec((await bot.cli("cycle begin")).stdout);
  expect((await run("sh", ["-c", `${command}1`], { cwd: bot.scratch, env: bot.env })).stdout).toMatch(/^finished/);
});

test("the root is -C, else $OPSBOT_ROOT, else the checkout around the working folder", async () => {
  const bot = makeBot();
  bot.write("deep/file", "");
  const outside = { cwd: bot.scratch };
  const results = await Promise.all([
    bot.cli(["-C", bot.root, "lock", "status"], { ...outside, env: { OPSBOT_ROOT: bot.scratch } }),
    bot.cli("lock status", { ...outside, env: { OPSBOT_ROOT: bot.root } }),
    bot.cli("lock status", { cwd: bot.path("deep") }),
  ]);
  expect(results.map(({ stdout }) => stdout)).toEqual(["free\n", "free\n", "free\n"]);
  expect(await bot.cli("lock status", outside)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("pass -C DIR"),
  });
});

test("settings validate reads the working tree, and everything else reads HEAD", async () => {
  const bot = makeBot();
  bot.write("opsbot.json", bot.read("opsbot.json").replace('"mark"', '"mrk"'));
  expect(await bot.cli("settings validate")).toMatchObject({
    code: 1,
    stdout: 'opsbot.json is invalid: 2 faults\n  mark: is required\n  mrk: unknown key. Did you mean "mark"?\n',
  });
  expect(await bot.cli("settings validate --head")).toMatchObject({
    code: 0,
    stdout: "opsbot.json at HEAD is valid\n",
  });
  bot.git("commit", "-qam", "Break");
  expect(await bot.cli("check")).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("at HEAD is invalid"),
  });
});

test("a second begin waits while the first runs, and takes over once that is killed", async () => {
  const bot = makeBot();
  bot.script("heartbeat.d/10-chat", "touch started; exec sleep 600");
  const first = bot.cli("cycle begin");
  await until("the heartbeat runs", () => bot.exists("started"));
  const second = await bot.cli("cycle begin");
  first.child.kill();
  await first;
  expect(second.code).toBe(30);
  bot.script("heartbeat.d/10-chat", "true");
  expect((await bot.cli("cycle begin")).code).toBe(0);
  expect(bot.jsonl("logs/outages.jsonl")).toMatchObject([{ kind: "failed-turn" }]);
});

test("an unexpected error shows its path and its stack, and a foreseen one shows no stack", async () => {
  const bot = makeBot();
  bot.write("logs/outages.jsonl/inside", "");
  const { code, stderr } = await bot.cli("outage list");
  expect([code, stderr.split("\n")[0]]).toEqual([2, expect.stringMatching(/EISDIR.*logs\/outages\.jsonl/)]);
  expect(stderr).toMatch(/^ +at readOutages/m);
  expect((await bot.cli("cycle end --records 0")).stderr).toMatch(/^opsbot-core: No cycle is open[^\n]*\n$/);
});

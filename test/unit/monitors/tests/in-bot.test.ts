import { expect, test } from "vitest";
import { makeBot } from "../../../support/bot.ts";

test("in a bot, a regression is in the pack and holds the loop's push, whatever an uncommitted edit says", async () => {
  const bot = makeBot();
  const rules = { gate: { protected_actions: [{ tool: "bash", command: "git push" }] } };
  bot.write(".overwatch.json", JSON.stringify({ name: "smoke", baseline: ["test", "!", "-e", "broken"], ...rules }));
  bot.git("init", "-q", "--bare", "../remote");
  bot.git("remote", "add", "origin", "../remote");
  await bot.cli("monitor add tests");
  bot.git("add", "-A");
  bot.git("commit", "-q", "-m", "Add");
  expect((await bot.cli("tests run")).code).toBe(0);

  bot.write("broken", "");
  bot.write(".overwatch.json", '{"enabled": false}');
  bot.script("heartbeat.d/news", `echo '{"key": "k'$$'"}'`);
  const cycle = async () => {
    await bot.cli("cycle begin");
    return (await bot.cli("cycle end --records 1")).stdout;
  };
  expect(await cycle()).toContain("push waits: git push is protected, and tests fail (smoke");
  expect(bot.git("ls-remote", "origin")).toBe("");
  expect((await bot.cli("cold-start")).stdout).toMatch(/## Failing tests\n.*\n- smoke/);

  bot.git("clean", "-qf", "broken");
  expect(await cycle()).toContain("· pushed");
});

test("a project's tests do not inherit the bot's secrets", async () => {
  const bot = makeBot();
  bot.write("../home/.config/opsbot/ops.env", "TOKEN=abcdefgh\n");
  bot.write(
    ".overwatch.json",
    JSON.stringify({ name: "smoke", baseline: ["sh", "-c", 'echo "$TOKEN/$OTHER" >../env'] }),
  );
  bot.git("add", "-A");
  bot.git("commit", "-q", "-m", "Add");
  await bot.cli("tests run", { env: { TOKEN: "abcdefgh", OTHER: "kept" } });
  expect(bot.read("../env")).toBe("/kept\n");
});

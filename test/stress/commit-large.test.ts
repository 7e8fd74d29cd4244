import { expect, test } from "vitest";
import { makeBot } from "../support/bot.ts";

test.each([
  ["nothing else staged", []],
  ["other work staged", ["notes.txt"]],
])("with a large seen file and %s, a commit takes logs/ alone", async (_, staged) => {
  const bot = makeBot();
  bot.write("logs/intake/seen", "old-key\n".repeat(1_100_000));
  bot.script("heartbeat.d/10-chat", `echo '{"key":"old-key"}'; echo '{"key":"new-key"}'`);
  bot.write("opsbot.json", `${bot.read("opsbot.json")}\n`);
  bot.write("notes.txt", "mine");
  for (const name of staged) bot.git("add", name);

  expect(await bot.cli("cycle begin")).toMatchObject({ code: 10, stdout: expect.stringMatching(/^new · 1 item/) });
  expect(bot.git("show", "--name-only", "--format=").split("\n")).toEqual(["logs/cycle.jsonl", "logs/intake/seen"]);
  expect(bot.git("diff", "--name-only")).toBe("opsbot.json");
  expect(bot.git("diff", "--cached", "--name-only")).toBe(staged.join("\n"));
});

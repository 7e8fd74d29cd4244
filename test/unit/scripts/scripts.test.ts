import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";

test("scripts run in byte order with links followed, and hooks list says what is skipped", async () => {
  const bot = clockedBot();
  const body = 'basename "$0" >> ran';
  for (const name of ["a", "B", "9", "10", ".dot", "a~", "a.orig", "a.bak", "a.swp", "dir/x"]) {
    bot.script(`cycle.d/begin/${name}`, body);
  }
  bot.script("shared", body);
  bot.write("opsbot.d/cycle.d/begin/plain", body);
  symlinkSync("../../shared", bot.path("opsbot.d/cycle.d/begin/link"));
  symlinkSync("nowhere", bot.path("opsbot.d/cycle.d/begin/lost"));

  await bot.begin();
  expect(bot.read("ran")).toBe("10\n9\nB\na\nlink\n");
  expect((await bot.call("hooks list --point cycle.begin")).text.split("\n")).toEqual([
    "cycle.begin (opsbot.d/cycle.d/begin/)",
    "  .dot    skipped: dotfile",
    "  10",
    "  9",
    "  B",
    "  a",
    ...["a.bak", "a.orig", "a.swp", "a~"].map((name) => `  ${name.padEnd(6)}  skipped: editor or merge leftover`),
    "  dir     skipped: folder",
    `  link    from ${bot.path("opsbot.d/shared")}`,
    "  lost    skipped: broken link",
    "  plain   skipped: not executable",
  ]);
});

test("hooks list covers every point, and suggests a mistyped one", async () => {
  const bot = clockedBot();
  const points = ["heartbeat", "monitor", "cycle.begin", "cycle.end", "wake", "escalate", "action"];
  expect((await bot.call("hooks list")).text.match(/^\S+/gm)).toEqual(points);
  expect(await bot.call("hooks list --point hartbeat")).toMatchObject({
    code: 2,
    text: expect.stringContaining('mean "heartbeat"'),
  });
});

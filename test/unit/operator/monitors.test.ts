import { expect, test } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";

test("a bundled monitor is added, given another period, listed and removed", async () => {
  const bot = clockedBot();
  bot.script("monitor.d/mine@1h", "true");
  const added = async () =>
    (await bot.call("monitor list")).json.filter((each) => each.added).map(({ name, span }) => `${name} ${span}`);
  for (const words of ["add disk@1m", "add disk@2h", "add disk", "add files"])
    expect((await bot.call(`monitor ${words}`)).code).toBe(0);
  expect(new Set(await added())).toEqual(new Set(["disk 2h", "files undefined", "mine 1h"]));
  expect((await bot.call("monitor remove disk")).json).toEqual({ files: ["opsbot.d/monitor.d/disk@2h"] });
  expect((await bot.call("monitor remove disk")).code).toBe(1);
});

test.each([
  ["add dsik", 2, 'Did you mean "disk"?'],
  ["add disk@soon", 2, "is not a whole number"],
  ["add files@5m", 2, "is a watcher"],
  ["add http", 1, "is your own"],
  ["remove http", 1, "is your own"],
])("monitor %s is refused", async (words, code, text) => {
  const bot = clockedBot();
  bot.script("monitor.d/http@5m", "true");
  expect(await bot.call(`monitor ${words}`)).toMatchObject({ code, text: expect.stringContaining(text) });
  expect(bot.read("opsbot.d/monitor.d/http@5m")).toContain("true");
});

test("monitors' options are validated with the rest of the settings", async () => {
  const bot = clockedBot({ mark: "", monitors: { files: { pahts: [] }, mine: { timeout_seconds: 0, colour: 1 } } });
  expect((await bot.call("settings validate")).json.faults).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^mark: /),
      'monitors.files.pahts: unknown key. Did you mean "paths"?',
      expect.stringMatching(/^monitors.mine.timeout_seconds: must be more than 0/),
      "monitors.mine.colour: unknown key.",
    ]),
  );
});

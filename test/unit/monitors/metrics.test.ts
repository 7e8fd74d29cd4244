import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { watchedBot } from "../../support/watched-bot.ts";

test("the probe replaces its file whole, healthy or not, and creates no folder", async () => {
  const bot = await watchedBot();
  const directory = join(bot.scratch, "textfiles");
  const file = join(directory, "opsbot-ops.prom");
  bot.configure({ monitors: { metrics: { directory } } });
  expect(await bot.call("monitor run metrics")).toMatchObject({ code: 1, text: expect.stringContaining("ENOENT") });

  fs.mkdirSync(directory);
  await bot.call("monitor run metrics");
  const reader = fs.openSync(file, "r");
  bot.at(15);
  expect((await bot.call("monitor run metrics")).code).toBe(0);
  expect(fs.readFileSync(reader, "utf8")).toContain('opsbot_healthy{bot="ops"} 1');
  fs.closeSync(reader);
  expect(fs.readFileSync(file, "utf8")).toBe(`${(await bot.call("status --prometheus")).text}\n`);
  expect(fs.statSync(file).mode & 0o777).toBe(0o644);
  expect(fs.readdirSync(directory)).toEqual(["opsbot-ops.prom"]);
});

import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeBot, packageRoot, run } from "../../support/bot.ts";

test("the build stores bytecode, and a command also runs when that is foreign or missing", async () => {
  const bot = makeBot();
  for (const part of ["dist/lib", "scripts"])
    fs.cpSync(join(packageRoot, part), join(bot.scratch, part), { recursive: true });
  const lib = join(bot.scratch, "dist/lib");
  const stored = fs.readdirSync(lib).filter((name) => /^cli-.*\.bin$/.test(name));
  expect(stored).toHaveLength(1);

  for (const spoil of [(path) => fs.writeFileSync(path, Buffer.alloc(4096, 7)), fs.rmSync]) {
    spoil(join(lib, stored[0] ?? ""));
    const result = await run(join(bot.scratch, "scripts/opsbot-core"), ["next-delay"], { cwd: bot.root, env: bot.env });
    expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+ /) });
  }
});

test("the settings are those at HEAD, whatever a cache of the previous release holds", async () => {
  const bot = makeBot({ cadence: { cap: 11 } });
  const delay = async () => Number.parseInt((await bot.cli("next-delay")).stdout, 10);
  expect(await delay()).toBe(11);
  bot.configure({ cadence: { cap: 12 } });
  const blob = bot.git("rev-parse", "HEAD:opsbot.json");
  bot.write(".git/opsbot/settings.blob", `${blob}\n${bot.read("opsbot.json").replace("12", "13")}`);
  expect(await delay()).toBe(12);
});

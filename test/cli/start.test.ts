import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeBot, packageRoot, run } from "../support/bot.ts";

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

test("remembered settings give way to a new commit, and to git when they are damaged", async () => {
  const every = (cap) => ({ cadence: { cap } });
  const bot = makeBot(every(11));
  const delay = async () => Number.parseInt((await bot.cli("next-delay")).stdout, 10);
  expect(await delay()).toBe(11);
  bot.configure(every(12));
  expect(await delay()).toBe(12);
  bot.write(".git/opsbot/settings.blob", bot.read(".git/opsbot/settings.blob").slice(0, 60));
  expect(await delay()).toBe(12);
});

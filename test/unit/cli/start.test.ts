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

test("while HEAD stays where it was noted, an idle run starts no git; in any doubt it asks", async () => {
  const bot = makeBot({ cadence: { cap: 11 } });
  bot.write("../bin/git", `#!/bin/sh\necho >> ${bot.scratch}/asked\nPATH=\${PATH#*:} exec git "$@"\n`, 0o755);
  const env = { PATH: `${bot.scratch}/bin:${bot.env.PATH}` };
  const look = async (cwd = bot.root) => {
    bot.write("../asked", "");
    const { stdout } = await bot.cli("next-delay", { env, cwd });
    return [Number.parseInt(stdout, 10), bot.read("../asked") !== ""];
  };
  await bot.cli("cycle begin");
  expect(await look()).toEqual([11, false]);
  bot.git("checkout", "-q", "-b", "other");
  bot.configure({ cadence: { cap: 12 } });
  bot.git("pack-refs", "--all");
  expect(await look()).toEqual([12, true]);
  bot.git("checkout", "-q", "--detach", "main");
  expect(await look()).toEqual([11, true]);

  bot.git("checkout", "-q", "-b", "third");
  bot.configure({ cadence: { cap: 13 } });
  await look();
  fs.cpSync(bot.root, join(bot.scratch, "copy"), { recursive: true });
  expect(await look(join(bot.scratch, "copy"))).toEqual([13, true]);
  expect(await look()).toEqual([13, false]);
});

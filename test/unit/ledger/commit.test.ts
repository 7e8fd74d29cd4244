import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";

const committed = (bot, ref = "HEAD") => bot.git("show", "--name-only", "--format=", ref).split("\n");
const OURS = ["logs/cycle.jsonl", "logs/intake/watermark"];

test("staged, unstaged and untracked work stays as it was", async () => {
  const bot = clockedBot();
  bot.write("work", "staged");
  bot.git("add", "work");
  bot.write("work", "edited since");
  bot.write("opsbot.json", "half an edit");
  const before = bot.git("status", "--porcelain");
  expect((await bot.begin()).code).toBe(0);
  expect(committed(bot)).toEqual(OURS);
  expect(bot.git("status", "--porcelain")).toBe(before);
  expect(bot.git("show", ":work")).toBe("staged");
});

test("hooks, signing, a missing identity and a caller's git variables do not get in the way", async () => {
  const bot = clockedBot();
  for (const hook of ["pre-commit", "prepare-commit-msg", "post-commit", "reference-transaction"]) {
    bot.write(`.git/hooks/${hook}`, "#!/bin/sh\ntouch hooked; exit 1\n", 0o755);
  }
  bot.write(".git/config", "[commit]\ngpgsign = true\n[user]\nuseConfigOnly = true\n");
  vi.stubEnv("GIT_DIR", join(bot.scratch, "elsewhere"));
  expect((await bot.begin()).code).toBe(0);
  expect(bot.git("log", "-1", "--format=%an %s")).toBe("ops ops: check, nothing-new");
  expect(bot.exists("hooked")).toBe(false);
});

test("our files are committed even when logs/ is ignored, and the bot's are not", async () => {
  const bot = clockedBot();
  bot.write(".gitignore", "logs/\n");
  bot.write("logs/debug.log", "noise");
  await bot.begin();
  expect(committed(bot)).toEqual(OURS);
});

test("the index.lock of a killed commit of ours is cleared", async () => {
  const bot = clockedBot();
  await bot.begin();
  cpSync(bot.path(".git/opsbot/index.claim"), bot.path(".git/index.lock"));
  expect((await bot.begin()).code).toBe(0);
  expect(bot.exists(".git/index.lock")).toBe(false);
});

test("a worktree has its own lock and branch", async () => {
  const bot = clockedBot();
  const tree = join(bot.scratch, "tree");
  bot.git("add", "opsbot.d");
  bot.git("commit", "-qm", "Scripts");
  bot.git("worktree", "add", "-qb", "side", tree);
  bot.feed({ key: "a" });
  expect((await bot.call("cycle begin", tree)).code).toBe(10);
  expect(bot.exists(".git/worktrees/tree/opsbot-cycle.lock")).toBe(true);
  expect((await bot.call("lock status")).text).toBe("free");
  expect((await bot.call("cycle end --records 1", tree)).code).toBe(0);
  expect(committed(bot, "side")).toEqual(OURS);
  expect(bot.exists("logs")).toBe(false);
});

import * as fs from "node:fs";
import { expect, test } from "vitest";
import { makeBot, packageRoot } from "../../../support/bot.ts";
import { releasedBot } from "./bot.ts";
import { QUESTIONS } from "./questions.js";

test("a bot of format 1 gives the release's answers, before and after its migration", async () => {
  const bot = releasedBot();
  expect(await bot.ask("status")).toMatchObject(bot.answers.status);
  expect(bot.read(".git/opsbot/format")).toBe("1\n");

  await bot.ask("next-delay");
  expect(Number(bot.read(".git/opsbot/format"))).toBeGreaterThan(1);
  for (const question of QUESTIONS) expect(await bot.ask(question), question).toMatchObject(bot.answers[question]);
  expect(fs.readdirSync(bot.path(".git/opsbot"), { recursive: true }).join()).not.toContain("damaged");
});

test("it goes on where it stopped: its messages go out, its open items come, and a handled one does not", async () => {
  const bot = releasedBot();
  expect((await bot.cli("cycle begin")).stdout).toContain("moving the database");
  bot.write("../chat-works", "");
  await bot.cli("resume");
  await bot.cli("watchdog");
  for (const news of ["The certificate expires tomorrow.", "1 item parked", "the loop has stopped"]) {
    expect(bot.read("../told")).toContain(news);
  }

  expect((await bot.cli("emit --no-wake --key handled --text Again")).stdout).toContain("1 seen before");
  const { items } = await bot.ask("cycle begin");
  expect(items.map(({ key }) => key.split(":")[0]).sort()).toEqual(["http", "open", "review", "unread"]);
  expect(items.filter((item) => item.redelivered)).toMatchObject([{ key: "open", text: "Waiting" }]);
  expect(await bot.ask("tests run")).toMatchObject({ checks: [{ regressions: [], inherited: 1 }] });
});

test("its caches are deleted, and a log that was saved in UTF-16 is converted", async () => {
  const bot = releasedBot();
  const log = bot.read("logs/cycle.jsonl");
  bot.write("logs/cycle.jsonl", Buffer.from(`\uFEFF${log}`, "utf16le"));
  const caches = () => fs.readdirSync(bot.path(".git/opsbot")).filter((name) => /\.(note|blob)$/.test(name));
  expect(caches()).toEqual(["head.note", "settings.blob"]);
  await bot.ask("next-delay");
  expect(caches()).toEqual([]);
  expect(bot.read("logs/cycle.jsonl")).toBe(log);
});

test("a fresh clone's log in UTF-16 is converted too, even by a command that reads no settings", async () => {
  const bot = makeBot();
  const line = '{"at":"2026-03-04T09:00:00Z","outcome":"new","new":1}\n';
  bot.write("logs/cycle.jsonl", Buffer.from(`\uFEFF${line}`, "utf16le"));
  await bot.cli("log tail");
  expect(bot.read("logs/cycle.jsonl")).toBe(line);
});

test("it is not migrated while its units run another copy, which would refuse the new format", async () => {
  const bot = releasedBot();
  const record = ".git/opsbot/installation.json";
  bot.write(record, bot.read(record).replace(packageRoot, "/srv/older-copy"));
  await bot.ask("next-delay");
  expect(bot.read(".git/opsbot/format")).toBe("1\n");
});

test("a store from a newer version is refused, and left as it is", async () => {
  const bot = releasedBot();
  bot.write(".git/opsbot/format", "999\n");
  expect(await bot.cli("watchdog")).toMatchObject({ code: 2, stderr: expect.stringContaining("newer opsbot-core") });
  expect(bot.read(".git/opsbot/format")).toBe("999\n");
});

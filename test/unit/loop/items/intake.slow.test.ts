import { chmodSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { emit } from "../../../../src/loop/items/emit.ts";
import { openBot } from "../../../../src/state/bot/open.ts";
import { deposits } from "../../../../src/state/inbox.ts";
import { findRepo } from "../../../../src/system/git/repo.ts";
import { clockedBot, minute } from "../../../support/clocked-bot.ts";

const opened = (bot) => openBot(findRepo(bot.root, { now: Date.now, readOnly: false }));
const emitAs = async (bot, source, items) => emit(await opened(bot), items, { source, wake: false });
const many = (prefix, length, size) =>
  Array.from({ length }, (_, at) => ({ key: prefix + at, text: "x".repeat(size) }));

test("a committed heartbeat that cannot run degrades the check and holds the watermark, until HEAD lets it go", async () => {
  const bot = clockedBot();
  const path = (name) => bot.path(`opsbot.d/heartbeat.d/${name}`);
  for (const name of ["bit", "gone", "old.bak", "../../../target"]) bot.script(`heartbeat.d/${name}`, "true");
  bot.write("opsbot.d/heartbeat.d/README", "never ran");
  symlinkSync(bot.path("../target"), path("link"));
  const commit = () => [bot.git("add", "-A", "opsbot.d"), bot.git("commit", "-qm", "Change")];
  commit();
  expect((await bot.begin()).code).toBe(0);

  bot.at(10);
  chmodSync(path("bit"), 0o644);
  for (const each of [path("gone"), path("old.bak"), bot.path("../target")]) rmSync(each);
  expect((await bot.begin()).json.failed).toEqual([
    { input: "bit", error: expect.stringContaining("not executable") },
    { input: "gone", error: expect.stringContaining("deleted") },
    { input: "link", error: expect.stringContaining("broken link") },
  ]);
  await bot.end();
  expect(bot.watermark()).toBe(minute(0));

  rmSync(path("link"));
  commit();
  expect((await bot.begin()).code).toBe(0);
});

test("every source gets on the page, beside a flood and beside items that would fill it", async () => {
  const bot = clockedBot();
  bot.feed(...many("chat", 2, 19_000));
  await emitAs(bot, "logs", many("log", 500, 100));
  await emitAs(bot, "large", many("large", 1, 19_000));
  await emitAs(bot, "mail", many("mail", 1, 10));
  const { text, json } = await bot.begin();
  const keys = json.items.map(({ key }) => key);
  expect(keys).toEqual(expect.arrayContaining(["chat0", "log0", "log1", "large0", "mail0"]));
  expect(text.length).toBeLessThanOrEqual(27_000);
  expect(text).toContain(
    `${504 - keys.length} more items did not fit here (${503 - keys.length} from inbox/logs, 1 from 10-chat)`,
  );
  await bot.end();
  expect(await bot.items()).toHaveLength(504 - keys.length);
});

test("a source with a full backlog waits and loses nothing, while the others are read", async () => {
  const bot = clockedBot();
  bot.feed(...many("chat", 17, 1_000_000));
  await emitAs(bot, "logs", many("log", 17, 1_000_000));
  await bot.call("check --no-commit");
  const watermark = bot.watermark();

  bot.feed({ key: "later" });
  await emitAs(bot, "logs", many("more", 2, 1));
  await emitAs(bot, "mail", many("mail", 1, 1));
  expect((await bot.call("check --peek")).text).toContain("2 more items did not fit here (2 from inbox/logs)");
  expect((await bot.call("cycle begin --json")).json).toMatchObject({
    failed: [{ input: "10-chat", error: expect.stringContaining("16 MiB") }],
    inputs: { inbox: { ok: true, new: 1 } },
  });
  await bot.end();
  expect(bot.watermark()).toBe(watermark);
  expect((await bot.begin()).json.items.map(({ key }) => key)).toEqual(["later", "more0", "more1"]);
});

test("an emitter with a full inbox is refused, and no other", async () => {
  const bot = clockedBot();
  await emitAs(bot, "logs", many("a", 1, 1));
  truncateSync(bot.path(`.git/opsbot/inbox/${deposits(await opened(bot))[0].name}`), 1 << 30);
  await expect(emitAs(bot, "logs", many("b", 1, 1))).rejects.toThrow(/Nothing was stored.* from logs .*1 GiB/);
  expect(await emitAs(bot, "mail", many("c", 1, 1))).toMatchObject({ stored: 1 });
});

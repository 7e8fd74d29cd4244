import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { salvage } from "../../../src/state/store/salvage.ts";
import { clockedBot } from "../../support/clocked-bot.ts";
import { addChannel } from "../../support/liveness.ts";

const entry = z.object({ key: z.string(), at: z.optional(z.number()) });
const schema = z.object({ serial: z.number(), open: z.array(entry) });
const [a, c] = [{ key: "a" }, { key: "c" }];

test.each([
  ['{"serial":7,"open":[{"key":"a"},{"key":1},null,{"key":"c"}]}', { serial: 7, open: [a, c] }],
  ['{"serial":7,"open":[{"key":"a","at":"noon"}]}', { serial: 7, open: [a] }],
  ['{"serial":"x","open":[{"key":"a"}]}', { serial: 0, open: [a] }],
  ['{"serial":7,"open":[{"key":"a"},{"ke', { serial: 7, open: [a] }],
  ['{"serial":7,"open":[{"key":"a"},{"key" \0\0},{"key":"c"}]}', { serial: 7, open: [a, c] }],
  ["[1]", { serial: 0, open: [] }],
  ["", { serial: 0, open: [] }],
])("a bad entry costs that entry alone: %j", (text, sound) => {
  expect(salvage(text, schema, { serial: 0, open: [] })).toEqual(sound);
});

test.each([
  ["a bad entry", (bot, path) => bot.write(path, bot.read(path).replace('"attempts":1', '"attempts":"x"')), ["open b"]],
  ["a deleted file", (bot, path) => rmSync(bot.path(path)), []],
  ["a deleted folder", (bot) => rmSync(bot.path(".git/opsbot"), { recursive: true }), []],
])("%s in the working state is a doctor's fault, and an incident until it is cleared", async (_, harm, left) => {
  const bot = clockedBot();
  const messages = addChannel(bot);
  const stateCheck = async () => (await bot.call("doctor")).json.checks.find(({ name }) => name === "state");
  bot.feed({ key: "a" }, { key: "b" });
  await bot.begin();
  expect(await stateCheck()).toMatchObject({ verdict: "yes" });

  harm(bot, ".git/opsbot/items.json");
  expect(await stateCheck()).toMatchObject({ verdict: "no", detail: expect.stringContaining("items.json was") });
  await bot.call("watchdog");
  expect(await bot.items()).toEqual(left);
  expect(messages()).toMatchObject([{ event: "alert", cause: "state-damaged" }]);

  for (const copy of messages()[0].text.match(/\S+\.damaged/g)) rmSync(copy);
  await bot.call("watchdog");
  expect(messages().map(({ event }) => event)).toEqual(["alert", "recovery"]);
  expect(await stateCheck()).toMatchObject({ verdict: "yes" });
});

import { expect, test } from "vitest";
import { parseItemLines } from "../../../src/loop/items/lines.ts";
import { clockedBot, minute } from "../../support/clocked-bot.ts";
import { SAVED } from "../../support/saved.ts";

test.each(Object.keys(SAVED))("a bot whose files and heartbeat have %s works the same", async (form) => {
  const bot = clockedBot();
  const save = (name, text) => bot.write(name, SAVED[form](text));
  save("logs/cycle.jsonl", '{"at":"2026-03-04T10:55:00.250+01:00","outcome":"new","new":1}\n');
  save("logs/outages.jsonl", `{"outcome":"outage","kind":"stopped","started":"${minute(-9)}","note":"é"}\n`);
  save("logs/intake/seen", "古い\nold 🙂\n");
  save("logs/intake/watermark", "2026-03-04 09:50:00 UTC\n");
  save("../feed", '{"key":"古い"}\n{"key":"old 🙂"}\n{"key":"новый"}\n');
  save("../home/.config/opsbot/ops.env", "A=1\nTOKEN=pässword\n");
  bot.script("heartbeat.d/20-env", 'echo "$TOKEN $OPSBOT_WATERMARK $(grep -c 古い "$OPSBOT_SEEN")" >../got');

  expect((await bot.call("next-delay")).text).toContain("hot");
  expect(await bot.begin()).toMatchObject({ code: 10, json: { items: [{ key: "новый" }] } });
  expect(bot.read("../got")).toBe(`pässword ${minute(-10)} 1\n`);
  await bot.end();
  expect((await bot.begin()).code).toBe(0);
  expect(await bot.outages()).toEqual([{ kind: "stopped", started: minute(-9), ended: minute(0), note: "é" }]);
  expect((await bot.call("log tail")).json).toHaveLength(4);
});

test.each([
  [JSON.stringify({ key: "a" }, null, 2), "on one line, as jq -c does"],
  ['[{"key":"a"}]', "jq -c '.[]'"],
  ['{"key":"a"},', "remove the comma"],
  ['{"key":"a"}{"key":"b"}', "newline"],
  ["{'key': 'a'}", "double quotes"],
  ['{"key":"a","text":"say "hi""}', "quotes and escapes"],
  ["[info] connected", "stderr"],
  ['\x1b[1;39m{"key":"a"}', "colour"],
  [`{"key":"a","x":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "limit of 100 levels"],
])("a heartbeat's slip %# is named", (text, cause) => {
  expect(parseItemLines(text)).toEqual({ reports: [], fault: expect.stringContaining(cause) });
});

test("bytes that are not UTF-8 pass in a text, and degrade the check in a key", async () => {
  const bot = clockedBot();
  bot.write("../feed", Buffer.from('{"key":"a","text":"café"}', "latin1"));
  expect(await bot.call("check")).toMatchObject({ code: 10, json: { items: [{ text: "caf\uFFFD" }] } });
  bot.write("../feed", Buffer.from('{"key":"café"}\n{"key":"cafè"}', "latin1"));
  expect(await bot.call("check")).toMatchObject({ code: 20, text: expect.stringContaining("is not UTF-8") });
});

test("log lines that cannot count are named, and a torn one is not", async () => {
  const bot = clockedBot();
  bot.write("logs/cycle.jsonl", '{"at":"2026-03-04T09:00:00","outcome":"finished"}\n{"at":"2026-03-');
  bot.write("logs/outages.jsonl", '{"outcome":"outage"},\n');
  for (const command of ["report", "outage list", "log tail"]) {
    expect((await bot.call(command)).warnings).toEqual([
      expect.stringMatching(/^logs\/cycle.jsonl has 1 line .*"2026-03-04T09:00:00", not a time with a zone/),
      expect.stringMatching(/^logs\/outages.jsonl has 1 line .*not a whole JSON object/),
    ]);
  }
});

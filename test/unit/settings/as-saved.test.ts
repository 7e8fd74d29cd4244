import { expect, test } from "vitest";
import { MAX_SETTINGS, parseSettings } from "../../../src/settings/parse.ts";
import { decode } from "../../../src/system/decode.ts";
import { BASE_SETTINGS } from "../../support/bot.ts";
import { clockedBot } from "../../support/clocked-bot.ts";
import { SAVED } from "../../support/saved.ts";

const withKeys = (keys) => `${JSON.stringify(BASE_SETTINGS).slice(0, -1)},\n${keys}}`;
const faultsOf = async (text) => (await parseSettings(text)).faults;

test.each(Object.keys(SAVED))("settings with %s read the same", async (form) => {
  const text = `${JSON.stringify({ ...BASE_SETTINGS, mark: "運用 👩‍🔧" }, null, 2)}\n`;
  expect((await parseSettings(decode(SAVED[form](text)))).settings).toMatchObject({ mark: "運用 👩‍🔧" });
});

test.each([
  [withKeys('"mark": "x"'), "mark: is set twice, on lines 1 and 2"],
  [withKeys('"cadence": {"hot": 1,\n"\\u0068ot"\n: 2}'), "cadence.hot: is set twice, on lines 2 and 3"],
  [decode(Buffer.from(withKeys('"rule_card": "café"'), "latin1")), "rule_card: line 2 has bytes that are not UTF-8"],
  [withKeys(""), "remove the comma"],
  [withKeys("“gate_word”: “GO”"), "straight double quotes"],
  [withKeys('\u00a0"gate_word": "SHIP"'), "invisible character"],
  [withKeys("<<<<<<< HEAD"), "finish the merge"],
  ["\n", "the file is empty"],
  ["[".repeat(100_000), "limit of 100 levels"],
])("slip %# is named", async (text, cause) => {
  expect(await faultsOf(text)).toEqual([expect.stringContaining(cause)]);
});

test("comments may repeat, and a key may stand in two objects or in a string", async () => {
  const keys =
    '"//": "a", "//": "\uFFFD", "rule_card": "\\"name\\": {", "streams": {"a": [{"k": 1}, {"k": 2}], "name": 1}';
  expect(await faultsOf(withKeys(keys))).toBeUndefined();
});

test("settings at HEAD past the limit are refused", async () => {
  const bot = clockedBot({ streams: { big: "x".repeat(2 * MAX_SETTINGS) } });
  expect(await bot.begin()).toMatchObject({ code: 2, text: expect.stringContaining("larger than the limit of 1 MiB") });
});

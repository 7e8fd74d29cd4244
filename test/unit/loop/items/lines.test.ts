import { expect, test } from "vitest";
import { MAX_ITEM_BYTES, parseItemLines } from "../../../../src/loop/items/lines.ts";

test.each([
  ["oops", "not a JSON object"],
  ["[1]", "not a JSON object"],
  ["null", "not a JSON object"],
  ["{}", '"key" must be'],
  ['{"key":1}', '"key" must be'],
  ['{"key":" "}', '"key" must be'],
  ['{"key":"a\\nb"}', '"key" must be'],
  ['{"key":"a","keys":"b"}', '"keys" must be'],
  ['{"key":"a","keys":["b\\nc"]}', '"keys" must be'],
])("%s is malformed, and costs only its own line", (line, cause) => {
  const { reports, fault } = parseItemLines(`{"key":"x"}\r\n\n${line}\n{"key":"y"}`);
  expect(reports.map(({ key }) => key)).toEqual(["x", "y"]);
  expect(fault).toMatch(new RegExp(`^line 3 is malformed: .*${cause}`));
});

test("ids too long for a double keep every digit", () => {
  const { reports } = parseItemLines('{"key":"a","id":1234567890123456789,"n":1.5,"text":"x: 1234567890123456789"}');
  expect(reports[0].fields).toEqual({ key: "a", id: "1234567890123456789", n: 1.5, text: "x: 1234567890123456789" });
});

test("the limits are named", () => {
  expect(parseItemLines(JSON.stringify({ key: "a", text: "x".repeat(MAX_ITEM_BYTES) })).fault).toContain("1 MiB");
  expect(parseItemLines('{"key":"a"}\n{"key":"b"}', 1)).toMatchObject({
    reports: [{ key: "a" }],
    fault: expect.stringContaining("limit"),
  });
});

import { expect, test } from "vitest";
import { parseSecrets, redact } from "../../src/system/secrets.ts";

test.each([
  ["A=b c", "b c"],
  ["export A = b # why\r\n", "b"],
  ["# note\n\nA=b#c", "b#c"],
  ["A='$HOME \"x\"'", '$HOME "x"'],
  ['A="a \\"b\\"\nc"', 'a "b"\nc'],
  ["A=", ""],
  ["A= # not set yet", ""],
])("%j", (text, A) => {
  expect(parseSecrets(text)).toEqual({ values: { A }, problems: [] });
});

test("a bad line is named by number, and the others are read", () => {
  expect(parseSecrets("A='open\nB=2")).toEqual({ values: { B: "2" }, problems: [expect.stringMatching(/^line 1 /)] });
});

test("the longest value is hidden first, and short ones are left", () => {
  const values = { KEY: "abcdef", URL: "x/abcdef/y", ON: "1" };
  expect(redact("1 x/abcdef/y abcdef", { values, problems: [] })).toBe("1 [URL] [KEY]");
});

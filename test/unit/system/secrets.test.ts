import { expect, test } from "vitest";
import { parseSecrets, redact } from "../../../src/system/secrets.ts";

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

test("old line ends and the byte-order marks of joined files are read", () => {
  expect(parseSecrets("A=1\r\uFEFFB=2\r")).toEqual({ values: { A: "1", B: "2" }, problems: [] });
});

test.each([
  ["curly quotes", "A=“x”"],
  ["not UTF-8", "A=caf\uFFFD"],
  ["NUL byte", "A=x\0"],
  ["limit of 100 KiB", `A=${"x".repeat(200_000)}`],
])("a doubtful value is left out, with the cause: %s", (cause, line) => {
  const problems = [expect.stringMatching(new RegExp(`^line 3 .*${cause}`))];
  expect(parseSecrets(`B='1\n2'\n${line}`)).toEqual({ values: { B: "1\n2" }, problems });
});

test("a file that holds something else gives a short list of problems", () => {
  expect(parseSecrets("oops\n".repeat(1000)).problems.slice(10)).toEqual(["990 more cannot be read"]);
});

test("a long run of blanks is read, in a value and before a quote that never closes", () => {
  const blanks = " ".repeat(90_000);
  expect(parseSecrets(`A=x${blanks}y${blanks}# z\nB=${blanks}'open`)).toEqual({
    values: { A: `x${blanks}y` },
    problems: [expect.stringMatching(/^line 2 /)],
  });
});

test("one line of a private key is hidden too", () => {
  const values = { KEY: `BEGIN\n${"a".repeat(64)}\nEND` };
  expect(redact(`BEGIN ${"a".repeat(64)}`, { values, problems: [] })).toBe("BEGIN [KEY]");
});

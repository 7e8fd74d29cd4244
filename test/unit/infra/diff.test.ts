import { expect, test } from "vitest";
import { diffLines } from "../../../src/infra/diff.ts";

test.each([
  ["a\nb\nc\n", "a\nb\nc\n", []],
  ["a\nb\nc\n", "a\nx\nc\nd\n", ["- b", "+ x", "+ d"]],
  ["a\nb\nc\n", "b\nc\na\n", ["- a", "+ a"]],
  [undefined, "a\n\nb\n", ["+ a", "+", "+ b"]],
  ["a\n", undefined, ["- a"]],
])("from %j to %j", (before, after, expected) => {
  expect(diffLines(before, after)).toEqual(expected);
});

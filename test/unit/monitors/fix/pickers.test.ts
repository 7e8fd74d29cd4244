import { expect, test } from "vitest";
import { pickers } from "../../../../monitors/fix/pickers.ts";

const signals = ["a", "b", "c", "b", "c", "b", "c"].map((file, line) => ({ location: { file, line }, message: "m" }));
const lines = (picker) => picker(signals).map(({ location }) => location.line);

test("count takes the head of the queue", () => {
  expect(lines(pickers.count())).toEqual([0]);
  expect(lines(pickers.count(2))).toEqual([0, 1]);
  expect(lines(pickers.count(Number.POSITIVE_INFINITY))).toHaveLength(7);
});

test("busiestFile takes one file's signals, and the earlier file of two that tie", () => {
  expect(lines(pickers.busiestFile())).toEqual([1, 3, 5]);
  expect(lines(pickers.busiestFile(2))).toEqual([1, 3]);
  expect(pickers.busiestFile()([])).toEqual([]);
  expect(pickers.busiestFile()([{ message: "nowhere" }])).toEqual([{ message: "nowhere" }]);
});

test.each([0, -1, 1.5, Number.NaN, "2"])("%s is no amount", (amount) => {
  expect(() => pickers.count(amount)).toThrow("needs a whole number");
  expect(() => pickers.busiestFile(amount)).toThrow("needs a whole number");
});

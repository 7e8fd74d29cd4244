import { expect, test } from "vitest";
import { choose } from "../../../../src/agent/approvals/questions.ts";

const one = { options: ["Red", "Blue", "Green"], takesSeveral: false };
const several = { ...one, takesSeveral: true };

test.each([
  [[one], "2", [[1]]],
  [[one], "blue", [[1]]],
  [[one], "Ask me on Monday", ["Ask me on Monday"]],
  [[several], "1, 3", [[0, 2]]],
  [[one, several], "3 1,2", [[2], [0, 1]]],
])("case %#: an answer is read", (questions, words, chosen) => {
  expect(choose(questions, words, "K7M2X")).toEqual(chosen);
});

test.each([
  [[one], ""],
  [[one], "0"],
  [[one], "4"],
  [[one], "1,2"],
  [[one], "1 2"],
  [[one, one], "1"],
  [[one, one], "Red Blue"],
])("case %#: an answer that does not fit is told the form", (questions, words) => {
  expect(() => choose(questions, words, "K7M2X")).toThrow(/"allow K7M2X N( N)?"/);
});

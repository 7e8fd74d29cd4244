import { expect, test } from "vitest";
import { message, takeNews } from "../../../../../monitors/tests/agent/news.ts";

const project = { root: "/project", stateDir: "/state", now: Date.now };
const red = {
  name: "js",
  outcome: "red",
  passed: 1,
  failed: 3,
  inherited: 2,
  regressions: [{ name: "adds", message: "" }],
  report: "1 is not 3",
  log: "",
};
const board = (first, ...kinds) => ({
  checks: [red],
  notices: kinds.map((kind, index) => ({ serial: first + index, check: "js", kind, text: kind })),
});
const heard = (from, memory) => takeNews(project, from, memory).map(({ kind }) => kind);

test("a new listener hears what is open and the backlog, and then only what follows", () => {
  const memory = {};
  expect(heard(board(1, "backlog", "flaky", "regression"), memory)).toEqual(["regression", "backlog"]);
  expect(heard(board(1, "backlog", "flaky", "regression"), memory)).toEqual([]);
  expect(heard(board(2, "flaky", "regression", "removed"), memory)).toEqual(["removed"]);
});

test("what no longer holds is left out", () => {
  expect(heard(board(1, "regression", "recovered"), { heard: 0 })).toEqual(["recovered"]);
  expect(heard(board(1, "regression", "recovered", "regression"), { heard: 0 })).toEqual(["regression"]);
});

test.each([2, 99])("a listener that cannot follow on from notice %i hears what is open", (serial) => {
  expect(heard(board(50, "flaky"), { heard: serial, knowsBacklog: true })).toEqual(["regression"]);
});

test("several long reports fit one message, each with its start and its log", () => {
  const text = message(["Fix them.", ...["a", "b", "c"].map((name) => `${name} fails${".".repeat(8000)}${name}.log`)]);
  expect(text.length).toBeLessThan(9500);
  expect(text).toMatch(/Fix them.*a fails.*a\.log.*b fails.*b\.log.*c fails.*c\.log$/s);
});

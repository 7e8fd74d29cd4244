import { expect, test } from "vitest";
import { judgeTwice } from "../../../../../monitors/tests/board/flaky.ts";
import { blankLedger, judge, UNNAMED } from "../../../../../monitors/tests/board/judge.ts";
import type { Run } from "../../../../../monitors/tests/results.ts";

const failures = (names: string[]) => names.map((name) => ({ name, message: "" }));

/** `a` passes, `!a` fails and `-a` is skipped. */
function ran(tests: string): Run {
  const marked = (mark) => tests.split(" ").flatMap((word) => (word.slice(0, -1) === mark ? word.slice(-1) : []));
  const [passed, failed] = [marked(""), marked("!")];
  const outcome = failed.length > 0 ? "red" : "green";
  const others = { passed, skipped: marked("-") };
  return { outcome, passed: passed.length, failed: failed.length, failures: failures(failed), others, report: "" };
}
const counted = (failed, passed = 5): Run => ({
  outcome: failed ? "red" : "green",
  passed,
  failed,
  failures: [],
  report: "",
});
const unloadable = (passed = 0): Run => ({
  outcome: "red",
  passed,
  failed: 1,
  failures: failures(["file"]),
  report: "",
});
const uncompiled = counted(1, 0);
const unrun: Run = { outcome: "unrun", reason: "no tool" };

function after(runs: Run[], inherits = true) {
  const start = { ledger: blankLedger(inherits), news: [] } as ReturnType<typeof judge>;
  return runs.reduce(({ ledger }, run) => judge("js", ledger, run), start);
}
const summary = ({ ledger, news }: ReturnType<typeof judge>) => [
  ledger.backlog.map(({ name }) => name).join(),
  ledger.open.map(({ name }) => name).join(),
  news.map(({ kind }) => kind).join(),
];

test.each<[string, Run[], string, string, string]>([
  ["the first run's failures are the backlog", [ran("a !b")], "b", "", "backlog"],
  ["which is mentioned once", [ran("a !b"), ran("a !b")], "b", "", ""],
  ["a new failure is a regression", [ran("a !b"), ran("!a !b")], "b", "a", "regression"],
  ["which is mentioned once too", [ran("a"), ran("!a"), ran("!a")], "", "a", ""],
  ["fixing another test does not pay for it", [ran("a !b"), ran("!a b")], "", "a", "regression"],
  ["its fix is a recovery", [ran("a !b"), ran("!a !b"), ran("a !b")], "b", "", "recovered"],
  ["a fixed test has left the backlog", [ran("!a"), ran("a"), ran("!a")], "", "a", "regression"],
  ["deleting a regression is no recovery", [ran("a b"), ran("!a b"), ran("b")], "", "", "removed"],
  ["nor is skipping it", [ran("a b"), ran("!a b"), ran("-a b")], "", "", "removed"],
  ["nor deleting it after a load error", [ran("a b"), ran("!a b"), unloadable(), ran("b")], "", "", "removed"],
  ["an inherited failure may be skipped and come back", [ran("!a"), ran("-a"), ran("!a")], "a", "", ""],
  ["could-not-run is no first run", [unrun, ran("!a")], "a", "", "backlog"],
  ["could-not-run changes nothing", [ran("a !b"), ran("!a !b"), unrun], "b", "a", "unrun"],
  ["and is said once", [unrun, unrun], "", "", ""],
  ["a compile error is a regression, and hides nothing", [ran("a !b"), uncompiled], "b", UNNAMED, "regression"],
  ["a load error keeps what is open", [ran("a !b c"), ran("!a !b c"), unloadable(1)], "b", "file,a", "regression"],
  ["its fix leaves the rest as it was", [ran("a !b"), ran("!a !b"), unloadable(), ran("!a !b")], "b", "a", ""],
  ["its fix is no deletion", [ran("a"), unloadable(), ran("a")], "", "", "recovered"],
  ["what a first compile error hid is inherited", [uncompiled, ran("a !b")], "b", "", "backlog"],
  ["an inherited compile error holds nothing", [uncompiled, uncompiled], "", "", ""],
  ["without names, a higher count is the regression", [counted(2), counted(3)], "", UNNAMED, "regression"],
  ["and so is each further rise", [counted(2), counted(3), counted(4)], "", UNNAMED, "regression"],
  ["a lower count is the new limit", [counted(2), counted(1), counted(2)], "", UNNAMED, "regression"],
  ["a compile error is not a lower count", [counted(3), uncompiled, counted(3)], "", "", "recovered"],
  ["nor a recovery", [counted(3), counted(4), uncompiled], "", UNNAMED, ""],
])("%s", (_, runs, ...expected) => {
  expect(summary(after(runs))).toEqual(expected);
});

/** As behind `npm test`: the passes are counted, and at most the failures named. */
const among = (tried, failed, names = []): Run => ({
  ...counted(failed, tried - failed),
  tried,
  failures: failures(names),
});

test.each<[string, Run[], string, string, string]>([
  ["counts among the same tests compare", [among(9, 2), among(9, 3)], "", UNNAMED, "regression"],
  ["fewer failures among fewer tests tell nothing", [among(9, 4), among(5, 3)], "", "", "unsure"],
  ["which is said once", [among(9, 4), among(5, 3), among(5, 2)], "", "", ""],
  ["and lowers no limit", [among(9, 4), among(5, 3), among(9, 4)], "", "", ""],
  ["nor do more failures among more tests tell", [among(5, 1), among(9, 4)], "", "", "unsure"],
  ["an open regression stays open meanwhile", [among(9, 2), among(9, 3), among(5, 1)], "", UNNAMED, "unsure"],
  ["with no backlog, any failure is new", [among(5, 0), among(9, 1)], "", UNNAMED, "regression"],
  ["named failures compare among more tests", [among(5, 1, ["a"]), among(9, 1, ["a"])], "a", "", ""],
  ["but not among fewer", [among(9, 1, ["a"]), among(5, 1, ["a"])], "a", "", "unsure"],
  ["a run that stops early keeps the backlog", [among(9, 1, ["a"]), among(2, 1, ["b"])], "a", "b", "regression"],
  ["nor does a list of tests that breaks off", [ran("!a b"), among(2, 1, ["a"])], "a", "", "unsure"],
  ["a runner that never started has no backlog", [{ ...uncompiled, unstarted: "no" }], "", "", "unrun"],
  ["but an edit may not break its start", [ran("a"), { ...uncompiled, unstarted: "no" }], "", UNNAMED, "regression"],
])("%s", (_, runs, ...expected) => {
  expect(summary(after(runs))).toEqual(expected);
});

test.each<[string, Run, Run, string, string]>([
  ["counted failures get their names", counted(2, 1), ran("a !b !c"), "b,c", ""],
  ["but not among other tests", counted(2, 5), ran("a !b !c"), "", "b,c"],
  ["unless there are more", counted(1), ran("a !b !c"), "", "b,c"],
  ["a renamed failure stays inherited", ran("a !b"), ran("a !c"), "c", ""],
  ["a fixed one pays for nothing", ran("a !b"), ran("!a b"), "", "a"],
])("in a ledger of 0.1.0, %s", (_, first, second, ...expected) => {
  const released = { ...after([first]).ledger, hasCurrentNames: undefined };
  const judged = judge("js", released, second);
  expect([...summary(judged).slice(0, 2), judged.ledger.hasCurrentNames]).toEqual([...expected, true]);
});

test("a check that skips its baseline inherits nothing", () => {
  expect(summary(after([ran("!a")], false))).toEqual(["", "a", "regression"]);
});

test.each<[string, Run, Run, string, string]>([
  ["a failure that repeats counts", ran("!a b"), ran("!a b"), "a", "regression"],
  ["one that passes is flaky", ran("!a b"), ran("a b"), "", "flaky"],
  ["each is judged by itself", ran("!a !b"), ran("!a b"), "a", "regression,flaky"],
  ["two that take turns are both flaky", ran("!a b"), ran("a !b"), "", "flaky"],
  ["a rerun that could not run clears nothing", ran("!a b"), unrun, "a", "regression"],
  ["nor does one that crashed", ran("!a b"), uncompiled, "a", "regression"],
  ["nor a name that changes", ran("a b !c"), ran("a b !d"), "c", "regression"],
])("on a rerun, %s", (_, first, second, ...expected) => {
  expect(summary(judgeTwice("js", after([ran("a b")]).ledger, first, second)).slice(1)).toEqual(expected);
});

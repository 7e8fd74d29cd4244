import type { Run } from "../results.ts";
import { type Judged, judge, newFailures, UNNAMED } from "./judge.ts";
import type { Ledger } from "./store.ts";
import { namesOf } from "./words.ts";

/** Judges a run together with its rerun. A new failure counts only if both had it. */
export function judgeTwice(name: string, before: Ledger, first: Run, second: Run): Judged {
  if (first.outcome === "unrun" || second.outcome === "unrun") return judge(name, before, first);
  const newIn = (run: Run) => new Set(newFailures(before, run).map((each) => each.name));
  const [once, again] = [newIn(first), newIn(second)];
  const onlyFirst = [...once].filter((test) => !again.has(test));
  const onlySecond = [...again].filter((test) => !once.has(test));
  // Names that differ in every run, or a rerun that broke down, must not pass for tests that passed.
  const cleared = second.others ? onlyFirst.every((test) => second.others?.passed.includes(test)) : false;
  if (onlySecond.length > 0 && (onlySecond.includes(UNNAMED) || !cleared)) return judge(name, before, first);

  const failures = second.failures.filter((each) => !onlySecond.includes(each.name));
  const failed = second.failed - (second.failures.length - failures.length);
  const judged = judge(name, before, { ...second, failures, failed, outcome: failed > 0 ? "red" : "green" });
  const flaky = [...onlyFirst, ...onlySecond].map((test) => ({ name: test }));
  if (flaky.length === 0) return judged;
  const text = `${name}: flaky, failed in only one of two runs: ${namesOf(flaky, 10)}`;
  return { ...judged, news: [...judged.news, { kind: "flaky", text }] };
}

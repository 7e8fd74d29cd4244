import type { Ran } from "../results.ts";
import type { Ledger } from "./store.ts";

/**
 * Carries a backlog of version 0.1 over to today's names, once. It does so only if as many tests pass and fail as
 * before, and no more failures have appeared than have lost their name or count.
 */
export function withCurrentNames(ledger: Ledger, run: Ran): Ledger {
  if (ledger.hasCurrentNames || run.passed === 0) return ledger;
  const done = { ...ledger, hasCurrentNames: true };
  const failing = run.failures.map(({ name }) => name);
  const seen = new Set([...failing, ...(run.others?.passed ?? []), ...(run.others?.skipped ?? [])]);
  const known = new Set([...ledger.backlog, ...ledger.open].map(({ name }) => name));
  const kept = ledger.backlog.filter(({ name }) => seen.has(name));
  const appeared = run.failures.filter(({ name }) => !known.has(name));
  const unnamed = Math.min(ledger.unnamed.inherited, run.failed - run.failures.length);
  const lost = ledger.backlog.length - kept.length + ledger.unnamed.inherited - unnamed;
  const isAsBefore = run.passed === ledger.latest.passed && run.failed === ledger.latest.failed;
  if (!isAsBefore || appeared.length > lost || ledger.open.length > 0) return done;
  return { ...done, backlog: [...kept, ...appeared], unnamed: { inherited: unnamed, latest: unnamed } };
}

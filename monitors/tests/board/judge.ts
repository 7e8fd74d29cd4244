import { count } from "../../../src/monitor-api.ts";
import { regressionReport } from "../checks/report.ts";
import type { Failure, Ran, Run } from "../results.ts";
import type { Entry, Ledger, News } from "./store.ts";
import { withCurrentNames } from "./upgrade.ts";
import { namesOf } from "./words.ts";

export interface Judged {
  ledger: Ledger;
  news: News[];
}

/** The name of the regression that stands for a rise in the failures that have no name. */
export const UNNAMED = "unnamed failures";

/** The ledger of a check that has never run. One that does not inherit has an empty backlog from the start. */
export const blankLedger = (inherits: boolean): Ledger => ({
  baseline: inherits ? "none" : "taken",
  backlog: [],
  shelved: [],
  open: [],
  unnamed: { inherited: 0, latest: 0 },
  detail: "none",
  hasCurrentNames: true,
  latest: { outcome: "unrun", passed: 0, failed: 0, report: "" },
});

/** What a run of the check `name` changes in its ledger, and what is to be said about it. */
export function judge(name: string, before: Ledger, run: Run): Judged {
  const known = { ...before, suspects: undefined };
  if (run.outcome === "unrun") {
    const ledger = { ...known, latest: { outcome: run.outcome, passed: 0, failed: 0, report: run.reason } };
    const repeated = before.latest.outcome === "unrun" && before.latest.report === run.reason;
    const text = `${name} could not run: ${run.reason}`;
    return { ledger, news: repeated ? [] : [{ kind: "unrun", text, pressing: run.hung }] };
  }
  // Later on, it is an edit that has broken the runner's start.
  if (run.unstarted && known.baseline === "none")
    return judge(name, before, { outcome: "unrun", reason: run.unstarted });
  const { outcome, passed, failed, report } = run;
  const detail = run.others || known.detail === "names" ? "names" : passed > 0 ? "counts" : known.detail;
  const ledger: Ledger = { ...withCurrentNames(known, run), detail, latest: { outcome, passed, failed, report } };
  const first = known.baseline === "none" || (known.baseline === "provisional" && reachedTests(run));
  if (first) return inherit(name, ledger, run);
  const { ledger: after, news } = compare(name, ledger, run);
  return { ledger: after, news: news.filter(({ kind }) => kind !== "unsure" || !before.latest.doubt) };
}

/** The failures of a run that would open a regression. */
export function newFailures(before: Ledger, run: Run): Failure[] {
  const { open, unnamed } = judge("", before, run).ledger;
  return open.filter(({ name }) =>
    name === UNNAMED ? unnamed.latest > before.unnamed.latest : !before.open.some((old) => old.name === name),
  );
}

function inherit(name: string, ledger: Ledger, run: Ran): Judged {
  const unnamed = unnamedIn(run);
  const text = `${name} had ${count(run.failed, "failure")} on its first run. They are its backlog, not regressions. See them with: opsbot-core tests triage`;
  const news: News[] = run.outcome === "red" ? [{ kind: "backlog", text }] : [];
  return {
    ledger: {
      ...ledger,
      baseline: reachedTests(run) ? "taken" : "provisional",
      backlog: entriesOf(run),
      open: [],
      tried: run.tried,
      unnamed: { inherited: unnamed, latest: unnamed },
    },
    news: ledger.open.length > 0 ? [recovery(name, run), ...news] : news,
  };
}

function compare(name: string, before: Ledger, run: Ran): Judged {
  const listed = new Set([...before.backlog, ...before.open].flatMap((entry) => (entry.listed ? entry.name : [])));
  const failing = entriesOf(run).map((entry) => (listed.has(entry.name) ? { ...entry, listed: true } : entry));
  const inherited = new Set([...before.backlog.map((entry) => entry.name), ...before.shelved]);
  const latest = unnamedIn(run);
  const fresh = failing.filter((entry) => !inherited.has(entry.name));
  // A compile error hides the tests behind it, so their absence says nothing.
  const stopped = !reachedTests(run) && before.detail !== "none";
  const doubt = doubtAbout(before, run);
  const partial =
    stopped || doubt !== undefined || (before.detail === "names" && !run.others && (fresh.length > 0 || latest > 0));
  const classify = (entries: Entry[]) => classifyAbsent(entries, run, partial);
  const [backlog, open] = [classify(before.backlog), classify(before.open.filter((entry) => entry.name !== UNNAMED))];

  const allowed = before.unnamed.inherited;
  const wasRisen = before.open.some((entry) => entry.name === UNNAMED);
  const risen = doubt ? wasRisen : latest > allowed || (stopped && (latest > 0 || wasRisen));
  const message = stopped ? "No test ran." : `${latest} failed, up from ${allowed}.`;
  const passing = new Set(run.others?.passed);
  const back = new Set(failing.map((entry) => entry.name));
  const report = reportFor(run, fresh, risen);
  const ledger: Ledger = {
    ...before,
    latest: { ...before.latest, report, doubt },
    tried: partial ? before.tried : run.tried,
    backlog: [...failing.filter((entry) => inherited.has(entry.name)), ...backlog.hidden],
    shelved: [...before.shelved, ...[...backlog.skipped, ...backlog.deleted].map((entry) => entry.name)].filter(
      (test) => !passing.has(test) && !back.has(test),
    ),
    open: [...fresh, ...open.hidden, ...(risen ? [{ name: UNNAMED, message }] : [])],
    unnamed: { inherited: partial ? allowed : Math.min(allowed, latest), latest },
  };

  const news: News[] = [];
  for (const how of ["skipped", "deleted"] as const) {
    const gone = [...open[how], ...backlog[how]];
    if (gone.length > 0) news.push({ kind: "removed", text: `${name}: ${how}, not fixed: ${namesOf(gone, 10)}` });
  }
  const wasOpen = new Set(before.open.map((entry) => entry.name));
  const opened = ledger.open.filter(
    (entry) => !wasOpen.has(entry.name) || (entry.name === UNNAMED && !doubt && latest > before.unnamed.latest),
  );
  if (opened.length > 0)
    news.push({ kind: "regression", text: `${name} has a regression: ${namesOf(opened, 10)}\n\n${report}` });
  else if (doubt) news.push({ kind: "unsure", text: `${name} could not tell: ${doubt}\n\n${report}`, pressing: true });
  const wasRemoved = open.skipped.length + open.deleted.length > 0;
  if (wasOpen.size > 0 && ledger.open.length === 0 && !wasRemoved) news.push(recovery(name, run));
  return { ledger, news };
}

/** Counts compare only between runs of the same tests. Names do whenever the tests that had them were run. */
function doubtAbout({ tried, unnamed, backlog, detail }: Ledger, run: Ran): string | undefined {
  if (run.outcome === "green" || run.tried === undefined) return undefined;
  const advice = "so a new failure may be hidden. If there is none, run: opsbot-core tests accept";
  if (detail === "names" && backlog.length > 0) return `the run did not get to the end of its tests, ${advice}`;
  if (tried === undefined) return undefined;
  const isCounted = unnamed.inherited > 0 && unnamedIn(run) > 0;
  if (isCounted ? run.tried === tried : run.tried >= tried || backlog.length === 0) return undefined;
  return `${run.failed} failed among ${run.tried} tests, but the backlog was taken among ${tried}, ${advice}`;
}

/** New failures lead, where all of them have a name and an error to show. */
function reportFor(run: Ran, fresh: Failure[], risen: boolean): string {
  const inherited = run.failed - fresh.length;
  const standsAlone = fresh.length > 0 && !risen && fresh.every(({ message }) => message);
  return standsAlone && inherited > 0 ? regressionReport(fresh, inherited, run.log) : run.report;
}

/** Sorts the earlier failures that this run neither failed nor passed by why they are absent. */
function classifyAbsent(entries: readonly Entry[], run: Ran, partial: boolean) {
  const seen = new Set([...run.failures.map(({ name }) => name), ...(run.others?.passed ?? [])]);
  const skipped = new Set(run.others?.skipped);
  const absent = entries.filter(({ name }) => !seen.has(name));
  return {
    hidden: partial ? absent : [],
    skipped: absent.filter(({ name }) => skipped.has(name)),
    deleted: run.others ? absent.filter(({ name, listed }) => listed && !skipped.has(name)) : [],
  };
}

function recovery(name: string, { outcome, failed }: Ran): News {
  const rest = outcome === "green" ? "is green again" : `has no regression now (${failed} inherited)`;
  return { kind: "recovered", text: `${name} ${rest}.` };
}

const reachedTests = (run: Ran) => run.outcome === "green" || run.others !== undefined || run.passed > 0;
const unnamedIn = (run: Ran) => Math.max(0, run.failed - run.failures.length);
const entriesOf = (run: Ran): Entry[] =>
  run.failures.map((each) => ({ ...each, listed: !!run.others && !run.findings }));

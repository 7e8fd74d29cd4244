import { mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readSecrets, SECOND, withFileLock } from "../../../src/monitor-api.ts";
import { judgeTwice } from "../board/flaky.ts";
import { blankLedger, type Judged, judge, newFailures } from "../board/judge.ts";
import { logPath } from "../board/read.ts";
import { boardFile, type Ledger, ledgerOf, type Stored, updateBoard, withLedger } from "../board/store.ts";
import { namesOf } from "../board/words.ts";
import type { Check } from "../checks/check.ts";
import { runCheck } from "../checks/run.ts";
import { optionsFor } from "../options.ts";
import type { Project, Run, Traits } from "../results.ts";
import { changesBetween, onlyOwnWrites, withStrikes } from "./own-writes.ts";
import { type Survey, survey } from "./survey.ts";

/** Stands in for the checks while `.overwatch.json` cannot be used. */
export const CONFIG = "config";
const RETRY = 100;

/** Runs `job` once no other process runs the project's checks, unless aborted before that. */
export async function withRoundLock(project: Project, signal: AbortSignal, job: () => Promise<unknown>): Promise<void> {
  while (!signal.aborted) {
    if (await withFileLock(join(project.stateDir, "round.running"), () => job().then(() => true))) return;
    await sleep(RETRY);
  }
}

/** Runs every check once, side by side. It gives the fingerprint of the project for which no further run is due. */
export async function runRound(project: Project, start: Survey, signal: AbortSignal): Promise<string | undefined> {
  mkdirSync(join(project.stateDir, "logs"), { recursive: true });
  await updateBoard(project, (stored) => begin(stored, start));
  const runs = await Promise.allSettled(start.checks.map((check) => runAndJudge(project, check, signal)));
  for (const run of runs) if (run.status === "rejected") throw run.reason;

  const finished = !signal.aborted;
  const end = start.checks.length > 0 ? survey(project) : start;
  const changes = changesBetween(start, end);
  const settled = onlyOwnWrites(start, end, boardFile.read(project).strikes);
  // For the gates, a change to code is always an edit, and never a write by the tests.
  const prints =
    settled && !changes.some(({ authored }) => authored) ? [start.fingerprint, end.fingerprint] : [start.fingerprint];
  await boardFile.update(project, (stored) => ({
    ...stored,
    strikes: withStrikes(stored.strikes, changes, finished),
    covers: finished ? { began: start.beganAt, prints } : undefined,
  }));
  return finished ? (settled ? end : start).fingerprint : undefined;
}

function begin(before: Stored, { enabled, checks, fault }: Survey): Stored {
  let stored: Stored = { ...before, enabled, covers: undefined };
  if (!enabled) return stored;
  if (fault) {
    // The earlier results stay, so that breaking the file does not lift a hold.
    const known = (stored.checks.includes(CONFIG) && ledgerOf(stored, CONFIG)) || blankLedger(true);
    const { ledger, news } = judge(CONFIG, known, { outcome: "unrun", reason: fault });
    return withLedger({ ...stored, checks: [...new Set([...stored.checks, CONFIG])] }, CONFIG, ledger, news);
  }
  const names = checks.map(({ name }) => name);
  const gone = before.checks.filter((name) => name !== CONFIG && !names.includes(name));
  const added = names.filter((name) => !before.checks.includes(name));
  for (const [index, name] of gone.entries()) {
    const ledger = ledgerOf(before, name);
    // One check in the place of another has been renamed or moved, and that must not make backlog of its regressions.
    const heir = gone.length === added.length ? added[index] : undefined;
    if (ledger && heir) {
      stored = withLedger(stored, heir, ledger);
      continue;
    }
    if (!ledger?.open.length) continue;
    const text = `${name} is no longer a check. Removed, not fixed: ${namesOf(ledger.open, 10)}`;
    stored = withLedger(stored, name, { ...ledger, open: [] }, [{ kind: "removed", text }]);
  }
  for (const check of checks.filter(({ name }) => !ledgerOf(stored, name))) {
    // A package that joins a known workspace is new work, so it has nothing to inherit.
    const joins = checks.some(
      ({ name, isMember, language }) => isMember && language === check.language && before.checks.includes(name),
    );
    if (check.isMember && joins && !before.checks.includes(check.name)) {
      stored = withLedger(stored, check.name, blankLedger(false));
    }
  }
  return { ...stored, checks: names, traits: Object.fromEntries(checks.map((check) => [check.name, traitsOf(check)])) };
}

function traitsOf({ language, argv, root, folder }: Check): Traits {
  return { language, command: argv.join(" ").slice(0, 200), folder: relative(root, folder) };
}

async function runAndJudge(project: Project, check: Check, signal: AbortSignal): Promise<void> {
  const { name } = check;
  const ledgerIn = (stored: Stored) => ledgerOf(stored, name) ?? blankLedger(check.inherits);
  const secrets = project.bot && readSecrets(project.bot.settings.name);
  const run = () =>
    runCheck(check, {
      log: logPath(project, name),
      timeout: (check.timeout_seconds ?? optionsFor(project).timeout_seconds) * SECOND,
      signal,
      secrets,
    });
  const record = (verdict: (before: Ledger) => Judged) =>
    updateBoard(project, (stored) => {
      const { ledger, news } = verdict(ledgerIn(stored));
      return withLedger(stored, name, ledger, news);
    });

  const first = await run();
  if (!first || signal.aborted) return;
  if (newFailures(ledgerIn(boardFile.read(project)), first).length === 0) {
    await record((before) => judge(name, before, first));
    return;
  }
  await record((before) => suspect(name, before, first));
  const second = await run();
  if (second && !signal.aborted) await record((before) => judgeTwice(name, before, first, second));
}

/** Shows new failures at once, while nothing is decided about them. */
function suspect(name: string, before: Ledger, run: Run): Judged {
  const { ledger } = judge(name, before, run);
  return { ledger: { ...before, latest: ledger.latest, suspects: newFailures(before, run) }, news: [] };
}

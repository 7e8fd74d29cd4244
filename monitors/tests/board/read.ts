import { join } from "node:path";
import { processState, shortHash } from "../../../src/monitor-api.ts";
import { hasMonitor } from "../project.ts";
import type { Board, Failure, Project, Standing } from "../results.ts";
import { boardFile, type Entry, holdersFile, type Ledger, ledgerOf, watcherFile } from "./store.ts";

/** The stored results. It starts no process, since a hook calls it at every tool call. */
export function readBoard(project: Project): Board {
  const stored = boardFile.read(project);
  const checks = stored.checks.flatMap((name) => {
    const ledger = ledgerOf(stored, name);
    const language = stored.traits?.[name]?.language;
    return ledger && stored.enabled ? { ...standingOf(project, name, ledger), language } : [];
  });
  const { enabled, covers, notices } = stored;
  const wanted = () => hasMonitor(project) || isHeld(project);
  const watcher = isWatched(project) ? "up" : wanted() ? "down" : "off";
  return { enabled, watcher, current: covers !== undefined, checks, notices };
}

export function isWatched(project: Project): boolean {
  const watcher = watcherFile.read(project);
  return watcher !== null && processState(watcher) !== "gone";
}

export function isHeld(project: Project): boolean {
  return holdersFile.read(project).some((holder) => holds(holder, project.now()));
}

export function holds({ process, until = Infinity }: { process?: string; until?: number }, now: number): boolean {
  return now < until && (process === undefined || processState(process) !== "gone");
}

export function logPath(project: Project, check: string): string {
  return join(
    project.stateDir,
    "logs",
    `${check.replace(/[^\w.-]+/g, "-").slice(0, 60)}-${shortHash(check).slice(-6)}.log`,
  );
}

export function failureOf({ name, message, file, line }: Entry): Failure {
  return { name, message, file, line };
}

function standingOf(project: Project, name: string, { latest, open, backlog, unnamed, suspects }: Ledger): Standing {
  return {
    name,
    ...latest,
    regressions: latest.outcome === "unrun" ? [] : open.map(failureOf),
    suspects,
    inherited: latest.outcome === "red" && !latest.doubt ? backlog.length + unnamed.inherited : 0,
    log: logPath(project, name),
  };
}

import { Fault, oneLine } from "../../../src/monitor-api.ts";
import type { Failure, Project } from "../results.ts";
import { UNNAMED } from "./judge.ts";
import { failureOf } from "./read.ts";
import { selectChecks } from "./select.ts";
import { boardFile, type Ledger, ledgerOf, type Stored, updateBoard, withLedger } from "./store.ts";

export type Inherited = Failure & { check: string };

export function readBacklog(project: Project, only?: string): Inherited[] {
  const stored = boardFile.read(project);
  return chosen(stored, only, only === undefined ? stored.checks : selectChecks(stored, only)).flatMap(
    ([check, { backlog, unnamed, latest }]) => {
      const rest = { name: `${unnamed.inherited} without a name`, message: latest.report };
      return [...backlog.map(failureOf), ...(unnamed.inherited > 0 ? [rest] : [])].map((each) => ({ check, ...each }));
    },
  );
}

/** Moves the open regressions to the backlog, and gives them. */
export async function acceptRegressions(project: Project, only?: string): Promise<Inherited[]> {
  const accepted: Inherited[] = [];
  await updateBoard(project, (before) => {
    let stored = before;
    // Accepting cannot be undone, so it takes nothing but a whole name.
    const names = before.checks.filter((name) => only === undefined || name.toLowerCase() === only.toLowerCase());
    for (const [check, ledger] of chosen(before, only, names)) {
      const { open, backlog, unnamed, latest } = ledger;
      if (open.length === 0 && !latest.doubt) continue;
      const doubted = latest.doubt ? [{ name: `all that fail in ${check}`, message: latest.doubt }] : [];
      accepted.push(...[...open, ...doubted].map((entry) => ({ check, ...failureOf(entry) })));
      const after = {
        ...ledger,
        tried: latest.doubt ? latest.passed + latest.failed : ledger.tried,
        detail: latest.doubt ? ("counts" as const) : ledger.detail,
        latest: { ...latest, doubt: undefined },
        open: [],
        backlog: [...backlog, ...open.filter(({ name }) => name !== UNNAMED)],
        unnamed: { ...unnamed, inherited: latest.doubt ? unnamed.latest : Math.max(unnamed.inherited, unnamed.latest) },
      };
      const text = `${check}: its regressions were accepted, and are now backlog.`;
      stored = withLedger(stored, check, after, [{ kind: "backlog", text }]);
    }
    return stored;
  });
  return accepted;
}

function chosen(stored: Stored, only: string | undefined, names: string[]): [string, Ledger][] {
  if (only !== undefined && names.length === 0) {
    const known = stored.checks.length > 0 ? `They are: ${stored.checks.join(", ")}.` : "None has run yet.";
    throw new Fault("unusable", `No check is called "${oneLine(only)}". ${known}`);
  }
  return names.flatMap((name) => {
    const ledger = ledgerOf(stored, name);
    return ledger ? [[name, ledger]] : [];
  });
}

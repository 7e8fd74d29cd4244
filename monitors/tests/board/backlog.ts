import { Fault, oneLine } from "../../../src/monitor-api.ts";
import type { Failure, Project } from "../results.ts";
import { UNNAMED } from "./judge.ts";
import { failureOf } from "./read.ts";
import { boardFile, type Ledger, ledgerOf, type Stored, withLedger } from "./store.ts";

export type Inherited = Failure & { check: string };

export function readBacklog(project: Project, only?: string): Inherited[] {
  return chosen(boardFile.read(project), only).flatMap(([check, { backlog, unnamed, latest }]) => {
    const rest = { name: `${unnamed.inherited} without a name`, message: latest.report };
    return [...backlog.map(failureOf), ...(unnamed.inherited > 0 ? [rest] : [])].map((each) => ({ check, ...each }));
  });
}

/** Moves the open regressions to the backlog, and gives them. */
export async function acceptRegressions(project: Project, only?: string): Promise<Inherited[]> {
  const accepted: Inherited[] = [];
  await boardFile.update(project, (before) => {
    let stored = before;
    for (const [check, ledger] of chosen(before, only)) {
      const { open, backlog, unnamed } = ledger;
      if (open.length === 0) continue;
      accepted.push(...open.map((entry) => ({ check, ...failureOf(entry) })));
      const after = {
        ...ledger,
        open: [],
        backlog: [...backlog, ...open.filter(({ name }) => name !== UNNAMED)],
        unnamed: { ...unnamed, inherited: Math.max(unnamed.inherited, unnamed.latest) },
      };
      const text = `${check}: its regressions were accepted, and are now backlog.`;
      stored = withLedger(stored, check, after, [{ kind: "backlog", text }]);
    }
    return stored;
  });
  return accepted;
}

function chosen(stored: Stored, only?: string): [string, Ledger][] {
  const names = stored.checks.filter((name) => only === undefined || name.toLowerCase() === only.toLowerCase());
  if (only !== undefined && names.length === 0) {
    const known = stored.checks.length > 0 ? `They are: ${stored.checks.join(", ")}.` : "None has run yet.";
    throw new Fault("unusable", `No check is called "${oneLine(only)}". ${known}`);
  }
  return names.flatMap((name) => {
    const ledger = ledgerOf(stored, name);
    return ledger ? [[name, ledger]] : [];
  });
}

import type { Reply } from "../../command.ts";
import type { Check } from "../../operator/doctor/check.ts";
import type { Drilled } from "../../operator/drill/index.ts";
import { count, printable } from "../../system/text.ts";
import { columns, paint } from "../style.ts";

const COLOURS = { yes: "green", no: "red", "could-not-tell": "yellow" } as const;

export function doctorReply(checks: Check[]): Reply {
  const faults = checks.filter(({ verdict }) => verdict === "no").length;
  const doubts = checks.filter(({ verdict }) => verdict === "could-not-tell").length;
  const found = [faults > 0 && count(faults, "fault"), doubts > 0 && `${count(doubts, "check")} could not tell`];
  const closing = found.filter(Boolean).join(", and ") || "All is well";
  return {
    text: [...checkLines(checks), `${closing}.`].join("\n"),
    json: { ok: faults + doubts === 0, checks },
    exit: faults > 0 ? "refused" : doubts > 0 ? "unusable" : "done",
  };
}

export function drillReply({ passed, checks }: Drilled): Reply {
  const closing = passed ? "The drill passed. See that the test message reached you." : "The drill failed.";
  return {
    text: [...checkLines(checks), closing].join("\n"),
    json: { passed, checks },
    exit: passed ? "done" : "refused",
  };
}

/** Checks in a row that share a fix have it printed once. */
function checkLines(checks: readonly Check[]): string[] {
  const rows = columns(checks.map(({ verdict, name, detail }) => [verdict, name, printable(detail)]));
  return checks.flatMap(({ verdict, fix }, index) => [
    paint(COLOURS[verdict], verdict) + rows[index]?.slice(verdict.length),
    ...(fix && fix !== checks[index + 1]?.fix ? [`    fix: ${printable(fix)}`] : []),
  ]);
}

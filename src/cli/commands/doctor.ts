import { command } from "../../command.ts";
import { doctor } from "../../operator/doctor/index.ts";
import { count, printable } from "../../system/text.ts";
import type { Check } from "../../system/verdict.ts";
import { columns, paint } from "../style.ts";

const COLOURS = { yes: "green", no: "red", "could-not-tell": "yellow" } as const;

export const commands = [
  command({
    name: "doctor",
    summary: "Check everything from the settings to the channel, and print a fix for each fault",
    example: "doctor --json",
    exits: "0 all is well · 1 a fault",
    async run(call) {
      const checks = await doctor(await call.repo(), async (bot) =>
        (await import("../monitor-parts.ts")).monitorChecks(bot),
      );
      const faults = checks.filter(({ verdict }) => verdict === "no").length;
      const doubts = checks.filter(({ verdict }) => verdict === "could-not-tell").length;
      const found = [faults > 0 && count(faults, "fault"), doubts > 0 && `${count(doubts, "check")} could not tell`];
      const closing = found.filter(Boolean).join(", and ") || "All is well";
      return {
        text: [...checkLines(checks), `${closing}.`].join("\n"),
        json: { ok: faults + doubts === 0, checks },
        exit: faults > 0 ? "refused" : doubts > 0 ? "unusable" : "done",
      };
    },
  }),
];

/** Checks in a row that share a fix have it printed once. */
export function checkLines(checks: readonly Check[]): string[] {
  const rows = columns(checks.map(({ verdict, name, detail }) => [verdict, name, printable(detail)]));
  return checks.flatMap(({ verdict, fix }, index) => [
    paint(COLOURS[verdict], verdict) + rows[index]?.slice(verdict.length),
    ...(fix && fix !== checks[index + 1]?.fix ? [`    fix: ${printable(fix)}`] : []),
  ]);
}

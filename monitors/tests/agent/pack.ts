import { commandLine, oneLine, type Section } from "../../../src/monitor-api.ts";
import { readBoard } from "../board/read.ts";
import type { Project } from "../results.ts";

/** The open regressions, for the reground pack. */
export function packSections(project: Project): Section[] {
  const { enabled, watcher, checks } = readBoard(project);
  const open = checks.flatMap(({ name, regressions }) =>
    regressions.map((failure) => `- ${oneLine(`${name}: ${failure.name}: ${failure.message}`)}`),
  );
  if (!enabled || watcher === "off" || open.length === 0) return [];
  return [
    { title: "Failing tests", lines: [`Fix these. For the report: ${commandLine(project, "tests run")}`, ...open] },
  ];
}

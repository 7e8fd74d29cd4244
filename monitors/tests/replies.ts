import { type Call, count, Fault, oneLine, type Reply } from "../../src/monitor-api.ts";
import { unknownChecks } from "./agent/protect.ts";
import { acceptRegressions, type Inherited, readBacklog } from "./board/backlog.ts";
import { readBoard } from "./board/read.ts";
import { namesOf, statusLine } from "./board/words.ts";
import { readConfig } from "./config.ts";
import { openProject } from "./project.ts";
import type { Board, Project } from "./results.ts";
import { isCovered, rerun } from "./watch/fresh.ts";
import { CONFIG } from "./watch/round.ts";
import { survey } from "./watch/survey.ts";

const PAGE = 20;

export async function statusReply({ folder, now }: Call): Promise<Reply> {
  const project = await openProject(folder, now);
  const board = readBoard(project);
  if (board.watcher === "up" || !board.current) return boardReply(project, board);
  // With no watcher, nobody has noted the edits since the last run.
  return boardReply(project, { ...board, current: isCovered(project, survey(project)) });
}

export async function runReply({ folder, now }: Call): Promise<Reply> {
  const project = await openProject(folder, now);
  const told = readBoard(project).notices.at(-1)?.serial ?? 0;
  const board = await rerun(project);
  const red = board.checks.filter(({ regressions }) => regressions.length > 0);
  const news = board.notices.filter(
    ({ serial, kind }) => serial > told && !["regression", "unrun", "unsure"].includes(kind),
  );
  const unjudged = board.checks.flatMap(({ name, outcome, report, doubt }) => {
    const cause = outcome === "unrun" ? report : doubt;
    return cause ? `${name}: ${cause}` : [];
  });
  const lacksVerdict = board.checks.length === 0 || unjudged.length > 0;
  const isUsable = board.enabled && !board.checks.some(({ name }) => name === CONFIG);
  const { text, json } = boardReply(project, board);
  return {
    text: [...red.map(({ report }) => `${report}\n`), ...news.map((notice) => notice.text), text].join("\n"),
    json,
    exit: red.length > 0 ? "refused" : lacksVerdict ? "unusable" : "done",
    warnings: [...unjudged, ...(isUsable ? unknownChecks(readConfig(project).gate.protected_actions, board) : [])],
  };
}

export async function triageReply(
  { folder, now }: Call,
  flags: { check?: string; match?: string; limit?: string; offset?: string },
): Promise<Reply> {
  const limit = wholeNumber("limit", flags.limit, 1) ?? PAGE;
  const offset = wholeNumber("offset", flags.offset, 0) ?? 0;
  const match = flags.match?.toLowerCase() ?? "";
  const all = readBacklog(await openProject(folder, now), flags.check).filter(({ name, file = "", message }) =>
    [name, file, message].some((text) => text.toLowerCase().includes(match)),
  );
  const failures = all.slice(offset, offset + limit);
  const end = offset + failures.length;
  const total = count(all.length, `${match ? "matching " : ""}inherited failure`);
  const footer =
    failures.length > 0
      ? `${offset + 1}-${end} of ${total}${end < all.length ? `. Next: --offset ${end}` : ""}`
      : `${total}${all.length > 0 ? `, none past --offset ${offset}` : ""}`;
  return {
    text: [...failures.map(described), footer].join("\n"),
    json: { total: all.length, offset, limit, failures },
  };
}

export async function acceptReply({ folder, now }: Call, check?: string): Promise<Reply> {
  const accepted = await acceptRegressions(await openProject(folder, now), check);
  const text = `${count(accepted.length, "regression")} moved to the backlog: ${namesOf(accepted, 10)}`;
  return { text: accepted.length > 0 ? text : "no regression is open", json: { accepted } };
}

export function boardReply({ root }: Project, board: Board): Reply {
  return { text: statusLine(board), json: { ...board, root, status: statusLine(board) } };
}

function described({ check, name, file, line, message }: Inherited): string {
  const place = file ? ` (${oneLine(file)}${line ? `:${line}` : ""})` : "";
  return `${oneLine(check)}: ${oneLine(name)}${place}${message ? `\n  ${oneLine(message)}` : ""}`;
}

function wholeNumber(flag: string, given: string | undefined, least: number): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d{1,9}$/.test(given) && Number(given) >= least) return Number(given);
  throw new Fault("unusable", `--${flag} must be a whole number from ${least}, not "${oneLine(given)}".`);
}

import { commandLine, count, oneLine } from "../../../src/monitor-api.ts";
import type { Board, Notice, Project, Standing } from "../results.ts";
import type { Memory } from "./memory.ts";

export type News = Pick<Notice, "check" | "kind" | "text" | "pressing">;

/** Claude Code puts a hook's text in a file, and shows only its start, from 10,000 characters on. */
const ROOM = 9000;
const NAMED = 10;

/** What a listener has not heard yet, which from now on counts as heard. */
export function takeNews(project: Project, board: Board, memory: Memory): News[] {
  const { notices } = board;
  const latest = notices.at(-1)?.serial ?? 0;
  const { heard } = memory;
  const followsOn = heard !== undefined && heard <= latest && heard >= (notices[0]?.serial ?? 1) - 1;
  const news = followsOn
    ? notices.filter((notice) => notice.serial > heard && !isOutdated(notice, notices))
    : board.checks.flatMap((check) => standingNews(project, check, memory));
  memory.heard = latest;
  if (news.some(({ kind }) => kind === "backlog")) memory.knowsBacklog = true;
  return news;
}

/** Texts as one message that a client passes on whole. Each keeps its start, and its end, which links the log. */
export function message(texts: readonly string[]): string | undefined {
  let left = ROOM;
  const fitted = new Map<string, string>();
  for (const [index, text] of texts.toSorted((a, b) => a.length - b.length).entries()) {
    const share = Math.floor(left / (texts.length - index));
    const cut = text.length > share ? `${text.slice(0, share * 0.75)}\n…\n${text.slice(-share / 4)}` : text;
    fitted.set(text, cut);
    left -= cut.length;
  }
  return texts.length > 0 ? `[tests] ${texts.map((text) => fitted.get(text)).join("\n\n")}` : undefined;
}

/** Such as `js: adds, subtracts`. */
export function failing({ name, regressions, inherited, doubt }: Standing): string {
  const names = regressions.slice(0, NAMED).map((failure) => oneLine(failure.name, 120));
  const more = regressions.length > NAMED ? ` and ${regressions.length - NAMED} more` : "";
  return `${oneLine(name)}: ${names.join(", ") || doubt || count(inherited, "inherited failure")}${more}`;
}

export function regressionText(check: Standing): string {
  return `Failing in ${failing(check)}\n${check.report}`;
}

/** For a listener that is new, or has missed more notices than the board keeps. */
function standingNews(project: Project, check: Standing, { knowsBacklog }: Memory): News[] {
  const { name, inherited } = check;
  const news: News[] = [];
  if (check.regressions.length > 0) news.push({ check: name, kind: "regression", text: regressionText(check) });
  if (check.outcome === "unrun")
    news.push({ check: name, kind: "unrun", text: `${name} could not run: ${check.report}` });
  if (check.doubt) news.push({ check: name, kind: "unsure", text: `${name} could not tell: ${check.doubt}` });
  if (inherited > 0 && !knowsBacklog) {
    const text = `${name} has a backlog of ${count(inherited, "failure")} from before your work. To list it: ${commandLine(project, "tests triage")}`;
    news.push({ check: name, kind: "backlog", text });
  }
  return news;
}

/** Nobody should go looking for a failure that is already fixed, or rely on a recovery that did not last. */
function isOutdated({ kind, check, serial }: Notice, notices: readonly Notice[]): boolean {
  const later = notices.filter((each) => each.check === check && each.serial > serial).map((each) => each.kind);
  if (kind === "regression") return later.includes("recovered");
  return kind === "recovered" && (later.includes("regression") || later.includes("recovered"));
}

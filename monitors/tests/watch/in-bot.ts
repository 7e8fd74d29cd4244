import * as z from "zod/mini";
import { type Bot, emitRedacted, openBotOrLastGood, shortHash, stamp, stateFile } from "../../../src/monitor-api.ts";
import { readBoard } from "../board/read.ts";
import { openProject } from "../project.ts";
import { isPressing, type Project } from "../results.ts";
import { boardsOf } from "./follow.ts";

/** The serial of the last notice that was considered for an item. */
const announcedFile = stateFile("announced.json", z.number(), 0);

/** Watches for ever, and makes an item of each regression and of what may hide one, whichever process found it. */
export async function watchBot(bot: Bot): Promise<string> {
  const project = await openProject(bot.root, bot.now, { bot });
  for await (const _ of boardsOf(project)) await announce(project, bot);
  return "stopped";
}

async function announce(project: Project, bot: Bot): Promise<void> {
  const { notices, checks } = readBoard(project);
  const last = notices.at(-1)?.serial ?? 0;
  const announced = announcedFile.read(project);
  if (announced === last) return;
  // Serials start again after a damaged board.
  const news = notices.filter(({ serial }) => serial > announced || announced > last);
  const isOpen = (check: string) =>
    checks.some(({ name, regressions, outcome }) => name === check && (regressions.length > 0 || outcome === "unrun"));
  const items = news
    .filter((notice) => isPressing(notice) || (notice.kind === "regression" && isOpen(notice.check)))
    .map(({ serial, check, text }) => ({
      key: `tests:${serial}:${shortHash(text).slice(-8)}`,
      at: stamp(bot.now()),
      from: "tests",
      check,
      text,
    }));
  if (items.length > 0) await emitRedacted(await openBotOrLastGood(bot), items, { source: "tests" });
  announcedFile.write(project, last);
}

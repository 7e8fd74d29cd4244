import { existsSync } from "node:fs";
import type { Bot } from "../../state/bot/open.ts";
import { loopSession, type Session } from "../../state/sessions.ts";
import { withState } from "../../state/store/state-file.ts";
import { HOUR } from "../../system/time.ts";
import { readNews } from "./read.ts";
import { type Gap, type Source, type Tally, tallyFile, withMessages } from "./tally.ts";

export interface Counted {
  tally: Tally;
  /** Set while the loop's transcript cannot be read. Unlike the tally's gaps, it closes when it can be again. */
  unread?: Gap;
}

const KEPT_GAPS = 100;

/** Counts what is new in the loop's transcripts, and stores the result if it can. */
export async function countUsage(bot: Bot): Promise<Counted> {
  const stored = tallyFile.read(bot);
  const counted = advance(bot, stored, loopSession(bot));
  const storedText = JSON.stringify(stored);
  if (JSON.stringify(counted.tally) === storedText) return counted;
  // A first reading can be long, so none is done under the mutex. What is not stored is read again next time.
  await withState(bot, () => {
    if (JSON.stringify(tallyFile.read(bot)) === storedText) tallyFile.write(bot, counted.tally);
  }).catch(() => {});
  return counted;
}

function advance(bot: Bot, stored: Tally, session: Session | undefined): Counted {
  const { source } = stored;
  const transcript = session?.transcript;
  if (source && source.path === transcript?.path) return withNews(bot, stored, source, session);

  const last: Counted = source ? withNews(bot, stored, source, undefined) : { tally: stored };
  const tally = { ...withGap(last.tally, last.unread), source: undefined };
  const now = bot.now();
  const unnamed = (from: number) => ({ from, to: now, why: "no hook has named the loop's transcript" });
  if (!session || !transcript) return { tally, unread: unnamed(latestOf(tally)) };

  const isCleared = source?.process !== undefined && source.process === session.process;
  const next: Source = {
    ...transcript,
    process: session.process,
    // A session that takes the loop over may have been a person's until this turn.
    from: source && !isCleared && session.turn?.state === "running" ? session.turn.at : 0,
    cleared: isCleared ? now : undefined,
    context: isCleared ? 0 : undefined,
    cursors: {},
  };
  const wasUnnamed = !source && tally.since !== undefined;
  const resumed = withGap(tally, wasUnnamed ? unnamed(latestOf(tally)) : undefined);
  return withNews(bot, { ...resumed, since: tally.since ?? now }, next, session);
}

function withNews(bot: Bot, before: Tally, source: Source, session: Session | undefined): Counted {
  const awaitsPrompt = source.cleared !== undefined && (session?.turn?.at ?? 0) <= source.cleared;
  if (awaitsPrompt && !source.cursors[source.path] && !existsSync(source.path)) {
    return { tally: { ...before, source } };
  }
  const news = readNews(source, before.forgotten ?? 0, before.recent.at(-1)?.at ?? 0);
  let tally = withMessages(before, news.messages, bot.settings.timezone);
  for (const at of news.uncounted) tally = withGap(tally, { from: at, to: at, why: "an answer has no token counts" });
  return {
    tally: { ...tally, source: { ...news.source, process: session?.process } },
    unread: news.fault === undefined ? undefined : { from: latestOf(tally), to: bot.now(), why: news.fault },
  };
}

const latestOf = ({ recent, since }: Tally): number => recent.at(-1)?.at ?? since ?? 0;

function withGap(tally: Tally, gap: Gap | undefined): Tally {
  if (!gap) return tally;
  const last = tally.gaps.at(-1);
  const joins = last !== undefined && last.why === gap.why && gap.from >= last.from && gap.from - last.to < HOUR;
  const gaps = joins ? [...tally.gaps.slice(0, -1), { ...last, to: Math.max(last.to, gap.to) }] : [...tally.gaps, gap];
  return { ...tally, gaps: gaps.slice(-KEPT_GAPS) };
}

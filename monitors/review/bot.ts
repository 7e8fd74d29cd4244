import * as z from "zod/mini";
import {
  type Bot,
  commandLine,
  count,
  DAY,
  emitRedacted,
  escalate,
  MINUTE,
  oneLine,
  stamp,
  unseenKeys,
} from "../../src/monitor-api.ts";
import { isVisitor } from "./agent/visitors.ts";
import { isAllowed } from "./settings.ts";
import { readRecord, withLockIn, writeRecord } from "./store/files.ts";
import { type StoredReview, sessionFolder } from "./store/history.ts";
import { type Health, health, pendingReviews } from "./store/pending.ts";
import type { Place } from "./store/place.ts";
import { deliveryText } from "./words.ts";

const schema = z.object({
  /** By review number: how often it has been an item, and when it last became one. */
  items: z.record(z.string(), z.object({ round: z.number(), at: z.number() })),
  /** The keys of what the operator has been told. */
  told: z.array(z.string()),
});

type Reported = z.output<typeof schema>;

/** Makes an item of each review that waits, and tells the operator what the loop cannot fix. It may be run at any time. */
export async function reportToBot(place: Place): Promise<string> {
  const { bot } = place;
  if (!bot || !isAllowed(place.settings, place.root)) return "not an allowed project";
  const sessions = health(place).filter(({ session }) => !isVisitor(place, session));
  for (const each of sessions.filter((session) => session.pending.length + alarms(place, session).length > 0)) {
    const folder = sessionFolder(each.session);
    await withLockIn(place, `${folder}/report.lock`, () => report(place, bot, each, `${folder}/reported.json`), MINUTE);
  }
  return `${count(sessions.flatMap(({ pending }) => pending).length, "review")} to acknowledge`;
}

async function report(place: Place, bot: Bot, session: Health, file: string): Promise<void> {
  const reported = readRecord(place, file, schema) ?? { items: {}, told: [] };
  for (const review of pendingReviews(place, session.session)) {
    const round = nextRound(bot, review, reported.items[review.number]);
    if (!round) continue;
    const item = { key: keyOf(review, round), at: stamp(review.at), from: "review", text: deliveryText(review, place) };
    await emitRedacted(bot, [item], { source: "review" });
    reported.items[review.number] = { round, at: place.now() };
    writeRecord(place, file, reported);
  }
  for (const { key, words } of alarms(place, session).filter(({ key }) => !reported.told.includes(key))) {
    await escalate(bot, words, `review ${session.session} ${key}`);
    reported.told.push(key);
    writeRecord(place, file, reported);
  }
}

/**
 * A review is an item again once a cycle has ended on the last one. Each such cycle counts as a turn, so the gaps
 * double: a loop that cannot acknowledge should not buy review after review by being reminded.
 */
function nextRound(bot: Bot, review: StoredReview, last: Reported["items"][string] | undefined): number | undefined {
  if (!last) return 1;
  const gap = Math.min((2 ** (last.round - 1) - 1) * 10 * MINUTE, DAY);
  const isDue = bot.now() - last.at >= gap && unseenKeys(bot, [keyOf(review, last.round)]).size === 0;
  return isDue ? last.round + 1 : undefined;
}

function keyOf({ sha256 }: StoredReview, round: number): string {
  return `review:${sha256.slice(0, 12)}:${round}`;
}

function alarms(place: Place, { session, failure, ignored, changed }: Health): { key: string; words: string }[] {
  const unanswered = ignored.map(({ id, place: where, evidence }) => ({
    key: `finding ${id}`,
    words: `The agent has not answered a reviewer's high finding, which is still open: ${oneLine(where)}: ${oneLine(evidence)} See: ${commandLine(place, "review show")}`,
  }));
  const altered = changed.map((number) => ({
    key: `changed ${number}`,
    words: `Review ${number} of session ${oneLine(session)} was changed after it was written, and is not delivered. See: ${commandLine(place, "review status")}`,
  }));
  if (!failure || failure.count < place.settings.alert_after_failures) return [...unanswered, ...altered];
  const words = `The agent's work is not being reviewed: ${count(failure.count, "review")} in a row failed. ${failure.reason} See: ${commandLine(place, "review status")}`;
  return [...unanswered, ...altered, { key: `failing since ${failure.since}`, words }];
}

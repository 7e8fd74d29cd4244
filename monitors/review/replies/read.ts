import { type Call, count, duration, Fault, oneLine, type Reply } from "../../../src/monitor-api.ts";
import { answerTo, changedWords } from "../store/answers.ts";
import { spentToday } from "../store/budget.ts";
import { latestReview, numbersOf, readReview } from "../store/history.ts";
import { deliveryOf, type Health, health } from "../store/pending.ts";
import { openPlace, type Place } from "../store/place.ts";
import { refusalsOf } from "../store/refusals.ts";
import { sessionsOf } from "../store/state.ts";
import { deliveryText, reviewText, verdictWords } from "../words.ts";
import { ownSessions } from "./caller.ts";

export async function listReply(call: Call, only?: string): Promise<Reply> {
  const place = await openPlace(call.folder, call.now);
  const rows = sessionsOf(place, only).flatMap(({ session }) =>
    numbersOf(place, session).map((number) => {
      const review = readReview(place, session, number);
      const name = `${oneLine(session)} · review ${number}`;
      if (!review) return { text: `${name} · changed, and refused`, json: { session, number, delivery: "changed" } };
      const delivery = deliveryOf(place, review);
      return {
        text: `${name} · ${ago(place, review.at)} · ${verdictWords(review)} · ${delivery}`,
        json: { ...review, delivery },
      };
    }),
  );
  return { text: rows.map(({ text }) => text).join("\n") || "no reviews", json: rows.map(({ json }) => json) };
}

export async function showReply(call: Call, given?: string): Promise<Reply> {
  const [wanted] = call.args;
  if (wanted !== undefined && !/^\d+$/.test(wanted))
    throw new Fault("unusable", `"${oneLine(wanted)}" is not a review's number. See "review list".`);
  const place = await openPlace(call.folder, call.now);
  const session = sessionsOf(place, given ?? ownSessions(place)[0])
    .filter((state) => state.settled > 0)
    .map((state) => ({ id: state.session, at: latestReview(place, state.session)?.review.at ?? 0 }))
    .sort((a, b) => b.at - a.at)[0]?.id;
  const numbers = session === undefined ? [] : numbersOf(place, session);
  const number = numbers.findLast((each) => wanted === undefined || each === Number(wanted));
  if (session === undefined || number === undefined)
    throw new Fault("refused", 'There is no such review. See "review list".');
  const review = readReview(place, session, number);
  if (!review) throw new Fault("refused", changedWords(place, session, number));
  const delivery = deliveryOf(place, review);
  const answers = Object.fromEntries(
    [...review.findings, ...review.open].map(({ id }) => [id, answerTo(place, session, id) ?? null]),
  );
  const text = delivery === "pending" ? deliveryText(review, place) : `${reviewText(review, place)}\n${delivery}`;
  return { text, json: { ...review, delivery, answers } };
}

export async function statusReply(call: Call, only?: string): Promise<Reply> {
  const place = await openPlace(call.folder, call.now);
  const sessions = health(place, only);
  const refusals = refusalsOf(place).filter(({ session }) => only === undefined || session === only);
  const today = spentToday(place).length;
  const { max_per_day } = place.settings;
  const lines = [
    ...(sessions.length > 0 ? sessions.flatMap((each) => sessionLines(place, each)) : ["never reviewed"]),
    ...refusals.slice(-3).map(({ at, reason }) => `refused ${ago(place, at)}: ${oneLine(reason, 1000)}`),
    `${today} of ${max_per_day} reviews begun in the last 24 h · kept in ${place.stateDir}`,
  ];
  const json = { sessions, refusals, today, max_per_day, state_dir: place.stateDir };
  return { text: lines.join("\n"), json, warnings: place.settings.warnings };
}

function sessionLines(
  place: Place,
  { session, state, reviews, open, pending, changed, failure, usage }: Health,
): string[] {
  const facts = [
    oneLine(session),
    state === "findings" ? count(open.length, "open finding") : state,
    ...(reviews > 0 ? [count(reviews, "review"), `${usage.input} tokens in, ${usage.output} out`] : []),
    ...(pending.length > 0 ? [`${pending.length} to acknowledge`] : []),
  ];
  return [
    facts.join(" · "),
    ...(failure
      ? [`  ${count(failure.count, "failure")} in a row, the first ${ago(place, failure.since)}: ${failure.reason}`]
      : []),
    ...changed.map((number) => `  ${changedWords(place, session, number)}`),
  ];
}

function ago({ now }: Place, at: number): string {
  return `${duration(now() - at)} ago`;
}

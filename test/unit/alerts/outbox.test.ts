import { expect, test } from "vitest";
import { dueAt, enqueueFolded, sendable, settle, textFor, withAttempt } from "../../../src/alerts/outbox.ts";
import { NO_ALERTS } from "../../../src/state/alerts.ts";
import { DAY, SECOND } from "../../../src/system/time.ts";
import { at, NOW } from "../../support/facts.ts";

const message = (deliveries = {}, more = {}) => ({
  id: 1,
  event: "alert",
  incident: "i",
  cause: "silent",
  text: "help",
  at: NOW,
  deliveries,
  ...more,
});
const holding = (waiting, more = {}) => ({ ...NO_ALERTS, serial: 1, outbox: [waiting], ...more });
const SENT = { state: "sent" };
const REFUSED = { state: "refused", error: "no", at: at(5) };
const retry = (time, attempts = 1) => ({ state: "retry", attempts, at: time, error: "no" });
const ESCALATION = { cause: "escalate" };
const recovery = (told, only) => ({ event: "recovery", summary: { text: "summary", told, only } });

test.each([
  ["never offered", message(), NOW],
  ["sent", message({ a: SENT }), Infinity],
  ["backing off", message({ a: retry(at(1)) }), at(1)],
  ["backing off by a clock that has since gone back", message({ a: retry(at(6)) }), NOW],
  ["a refused alert that has reached nobody", message({ a: REFUSED }), at(5)],
  ["a refused alert that another script took", message({ a: REFUSED, b: SENT }), Infinity],
  ["a refused escalation", message({ a: REFUSED }, ESCALATION), Infinity],
  ["an unwanted recovery, after the alert", message({}, recovery(["a"], true)), Infinity],
  ["an unwanted recovery, in place of the alert", message({}, recovery([], true)), NOW],
])("dueAt: %s", (_, waiting, expected) => expect(dueAt(waiting, "a", NOW)).toBe(expected));

const passing = { error: "no", permanent: false };

test.each([
  ["success", {}, undefined, SENT],
  ["a first failure", {}, passing, retry(NOW + 3 * SECOND)],
  ["a third", { a: retry(NOW, 2) }, passing, retry(NOW + 12 * SECOND, 3)],
  ["a twentieth", { a: retry(NOW, 19) }, passing, retry(at(5), 20)],
  ["a refusal", {}, { error: "no", permanent: true }, REFUSED],
])("withAttempt: %s", (_, before, failure, delivery) => {
  const waiting = message(before);
  const after = withAttempt(
    holding(waiting, { open: [{ id: "i", told: [] }] }),
    { message: waiting, script: "a", failure },
    NOW,
  );
  expect(after.outbox[0].deliveries).toEqual({ a: delivery });
  expect(after.open[0].told).toEqual(failure ? [] : ["a"]);
  expect(after.refusals.map(({ script }) => script)).toEqual(delivery === REFUSED ? ["a"] : []);
});

test("withAttempt: a script that works again is offered what it refused", () => {
  const before = holding(message({ a: REFUSED }, ESCALATION), { refusals: [{ script: "a" }] });
  const after = withAttempt(before, { message: message({}, { id: 2 }), script: "a" }, NOW);
  expect(after).toMatchObject({ outbox: [{ deliveries: { a: retry(NOW, 0) } }], refusals: [] });
});

const OLD = { at: NOW - 8 * DAY };

test.each([
  ["every script has it", message({ a: SENT, b: SENT }), [], "dropped"],
  ["one has it and one refused", message({ a: SENT, b: REFUSED }), ["b"], "dropped"],
  ["one has it and one still fails", message({ a: SENT, b: retry(NOW) }), [], "kept"],
  ["the same after a week", message({ a: SENT, b: retry(NOW) }, OLD), [], "dropped"],
  ["nobody has it after a week", message({ a: retry(NOW), b: retry(NOW) }, OLD), [], "kept"],
  ["every script refuses", message({ a: REFUSED, b: REFUSED }, ESCALATION), ["a", "b"], "kept"],
  ["the same once one works again", message({ a: REFUSED, b: REFUSED }, ESCALATION), ["a"], "dropped"],
])("settle: %s", (_, waiting, refusing, expected) => {
  const { outbox } = settle(holding(waiting, { refusals: refusing.map((script) => ({ script })) }), ["a", "b"], NOW);
  expect(outbox).toEqual(expected === "kept" ? [waiting] : []);
});

test.each([
  ["an alert", {}, 0],
  ["a reminder", { event: "reminder" }, 0],
  ["a recovery", { event: "recovery" }, 1],
  ["an escalation", ESCALATION, 1],
])("sendable during a pause: %s", (_, more, expected) => {
  expect(sendable(holding(message({}, more)), true)).toHaveLength(expected);
  expect(sendable(holding(message({}, more)), false)).toHaveLength(1);
});

test.each([
  ["a plain message", {}, "help"],
  ["a repeated one", { times: 3 }, "help\n(said 3 times)"],
  ["a recovery after the alert", recovery(["a"], false), "help"],
  ["a recovery in place of the alert", recovery([], false), "summary"],
])("textFor: %s", (_, more, expected) => expect(textFor(message({}, more), "a")).toBe(expected));

test.each([
  [
    "other text waits beside it",
    message({}, { text: "other" }),
    [
      [1, undefined, {}],
      [2, undefined, {}],
    ],
  ],
  ["the same text takes its place", message({ a: retry(at(1)) }), [[2, 2, {}]]],
  ["a backoff lasts while another script works", message({ a: retry(at(1)), b: SENT }), [[2, 2, { a: retry(at(1)) }]]],
])("enqueueFolded: %s", (_, waiting, expected) => {
  const { outbox } = enqueueFolded(holding(waiting), message());
  expect(outbox.map(({ id, times, deliveries }) => [id, times, deliveries])).toEqual(expected);
});

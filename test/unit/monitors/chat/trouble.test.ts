import { expect, test } from "vitest";
import { afterFailure, afterReading, shouldTell, type Trouble, waitLeft } from "../../../../monitors/chat/trouble.ts";
import { HOUR, MINUTE, SECOND } from "../../../../src/system/time.ts";

/** Each failure comes as soon as the wait before it is over. */
function failing(times: number, failure, from: Trouble | null = null): Trouble[] {
  let last = from;
  return Array.from({ length: times }, () => (last = afterFailure(last, failure, "a", last ? last.at + last.wait : 0)));
}

test.for([
  [{ kind: "passing" }, [1, 2, 4, 8, 16, 32, 60, 60], 603],
  [{ kind: "refused" }, [5, 10, 20, 40, 80, 160, 300, 300], 5],
  [{ kind: "passing", wait: 30 * SECOND }, [30, 30, 30, 30, 30, 32, 60, 60], 602],
  [{ kind: "passing", wait: 9 * HOUR }, [3600, 3600], 0],
])("after %j the waits are %j seconds, and the operator is told at second %i", ([failure, waits, toldAt]) => {
  const run = failing(30, failure);
  expect(run.slice(0, waits.length).map(({ wait }) => wait / SECOND)).toEqual(waits);
  expect(run.find(shouldTell)?.at).toBe(toldAt * SECOND);
  expect(run.some((trouble) => shouldTell({ ...trouble, told: true }))).toBe(false);
});

test("one refusal after other failures is not told", () => {
  expect(failing(2, { kind: "refused" }, failing(3, { kind: "passing" })[2]).map(shouldTell)).toEqual([false, true]);
});

test.for([
  ["part of it has passed", "a", 2 * SECOND, 3 * SECOND],
  ["it is over", "a", HOUR, 0],
  ["the clock stepped back", "a", -HOUR, 5 * SECOND],
  ["the secrets have changed", "b", 0, 0],
])("what is left of a wait when %s", ([, variables, now, left]) => {
  expect(waitLeft(failing(1, { kind: "refused" })[0], variables, now)).toBe(left);
});

test("two readers that refuse each other in turns cause one message, and a recovery only once that has ended", () => {
  const told = { ...failing(2, { kind: "refused" })[1], told: true };
  const read = afterReading(told, "a", MINUTE);
  expect(waitLeft(read, "a", MINUTE)).toBe(0);
  expect(failing(3, { kind: "refused" }, read).some(shouldTell)).toBe(false);
  expect(afterReading(told, "a", 7 * MINUTE)).toBeNull();
  expect(afterReading(told, "b", MINUTE)).toBeNull();
  expect(afterReading({ ...told, kind: "passing" }, "a", MINUTE)).toBeNull();
});

import { createHash } from "node:crypto";
import { posix } from "node:path";
import { messageOf, oneLine } from "../../../src/monitor-api.ts";
import type { RepoHandle, Sensor, Signal } from "../contracts.ts";
import { validSignals } from "../sensors/validate.ts";

/** A signal's identity, and the line at which it was seen. */
export type Mark = readonly [id: string, line: number];

export function idOf({ location, message }: Signal): string {
  const identity = JSON.stringify([location ? posix.normalize(location.file) : null, message]);
  return createHash("sha256").update(identity).digest("hex").slice(0, 12);
}

export function markOf(signal: Signal): Mark {
  return [idOf(signal), signal.location?.line ?? 0];
}

/** Takes one signal away for each mark. The line only chooses among equals, so that two fixes aim at different ones. */
export function unmarked<T>(signals: readonly Signal<T>[], marks: readonly Mark[]): Signal<T>[] {
  const [takeEqual, takeExact] = [tally(marks.map(([id]) => id)), tally(marks.map(String))];
  return signals
    .map((signal) => ({ signal, mark: markOf(signal) }))
    .filter(({ mark }) => !(takeExact(String(mark)) && takeEqual(mark[0])))
    .filter(({ mark }) => !takeEqual(mark[0]))
    .map(({ signal }) => signal);
}

export function without<T>(signals: readonly Signal<T>[], others: readonly Signal[]): Signal<T>[] {
  return unmarked(signals, others.map(markOf));
}

export function placeOf({ location }: Signal): string {
  return location ? `${location.file}${location.line ? `:${location.line}` : ""}` : "";
}

export function describe(signal: Signal): string {
  return signal.location ? `${placeOf(signal)}: ${signal.message}` : signal.message;
}

/** For a one-line summary. */
export function brief(signals: readonly Signal[]): string {
  const [first = "", ...rest] = signals.map(describe);
  return oneLine(first, 160) + (rest.length > 0 ? ` (and ${rest.length} more)` : "");
}

export async function sense<T>(sensor: Sensor<T>, repo: RepoHandle): Promise<Signal<T>[]> {
  try {
    const signals = await sensor(repo);
    validSignals(signals);
    return signals;
  } catch (cause) {
    throw new Error(`the sensor failed: ${messageOf(cause)}`, { cause });
  }
}

/** Gives a function that takes one of the keys away, and says whether there was one. */
function tally(keys: readonly string[]) {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key: string): boolean => {
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left > 0;
  };
}

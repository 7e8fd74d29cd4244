import type { Picker, Signal } from "./contracts.ts";

/** Fits a loop whatever its signals' data. */
type AnyPicker = <T>(signals: Signal<T>[]) => Signal<T>[];

export const pickers = { count, busiestFile, chain };

/** The first `n` signals of the queue. */
function count(n = 1): AnyPicker {
  requireAmount("count", n);
  return (signals) => signals.slice(0, n);
}

/** Up to `max` signals of the file that has the most. Those without a file count as one file. */
function busiestFile(max = Number.POSITIVE_INFINITY): AnyPicker {
  requireAmount("busiestFile", max);
  return (signals) => {
    const files = new Map<string | undefined, typeof signals>();
    for (const signal of signals) {
      const group = files.get(signal.location?.file) ?? [];
      group.push(signal);
      files.set(signal.location?.file, group);
    }
    const [busiest = []] = [...files.values()].sort((a, b) => b.length - a.length);
    return busiest.slice(0, max);
  };
}

/** Each picker chooses from what the one before it kept. */
function chain(...steps: AnyPicker[]): <T>(signals: Signal<T>[]) => Promise<Signal<T>[]>;
function chain<T>(...steps: Picker<T>[]): Picker<T>;
function chain<T>(...steps: Picker<T>[]): Picker<T> {
  return (signals) => steps.reduce((kept, step) => kept.then(step), Promise.resolve(signals));
}

function requireAmount(picker: string, amount: number): void {
  if (!(amount >= 1 && Math.floor(amount) === amount))
    throw new Error(`pickers.${picker} needs a whole number of 1 or more, and was given ${amount}.`);
}

import { messageOf } from "../../../src/monitor-api.ts";
import type { Picker, Signal } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { amendHostState, readHostState } from "./host-state.ts";
import { brief, idOf, without } from "./signals.ts";

/**
 * A picker may sort as it likes, so signals that have failed are kept from it until it wants no other. They then come
 * one at a time, the longest waiting first, so that one cannot spoil another's pull request again.
 */
export async function pickInTurn<T>(loop: Loop, picker: Picker<T>, signals: Signal<T>[]): Promise<Signal<T>[]> {
  const turns = new Map<string | undefined, Signal<T>[]>([[undefined, []]]);
  for (const id of readHostState(loop).failed) turns.set(id, []);
  for (const signal of signals) (turns.get(idOf(signal)) ?? turns.get(undefined))?.push(signal);
  for (const offered of turns.values()) {
    const picked = offered.length > 0 ? await pick(picker, offered) : [];
    if (picked.length > 0) return picked;
  }
  return [];
}

/**
 * Sends signals to the back before the work, so that one on which a run hangs or is killed loses its turn too. The
 * function it gives narrows that to those which did fail. Signals that the sensor no longer finds are forgotten.
 */
export function sendToBack(loop: Loop, picked: Signal[], sensed: Signal[]): (failing: Signal[]) => void {
  const [tried, present] = [new Set(picked.map(idOf)), new Set(sensed.map(idOf))];
  const waiting = readHostState(loop).failed.filter((id) => present.has(id) && !tried.has(id));
  const blame = (failing: Signal[]) => amendHostState(loop, { failed: [...waiting, ...new Set(failing.map(idOf))] });
  blame(picked);
  return blame;
}

async function pick<T>(picker: Picker<T>, offered: Signal<T>[]): Promise<Signal<T>[]> {
  try {
    const picked = await picker([...offered]);
    if (!Array.isArray(picked) || !picked.every(Boolean)) throw new Error("it must return a list of signals");
    const invented = without(picked, offered);
    if (invented.length > 0) throw new Error(`it returned a signal that it was not given: ${brief(invented)}`);
    return picked;
  } catch (cause) {
    throw new Error(`the picker failed: ${messageOf(cause)}`, { cause });
  }
}

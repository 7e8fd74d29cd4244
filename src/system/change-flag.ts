import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "./time.ts";

/** `settle` gives up after this much longer, so that constant writes cannot keep a watcher waiting. */
const LONGEST_BURST = 2 * SECOND;

export type ChangeFlag = ReturnType<typeof changeFlag>;

/** A flag that file events set and a watcher's loop waits for. Only one caller may wait at a time. */
export function changeFlag() {
  let isSet = false;
  let setAt = -Infinity;
  let notify = () => {};
  return {
    set: () => {
      isSet = true;
      setAt = performance.now();
      notify();
    },
    clear: () => {
      isSet = false;
    },
    /** Waits at most `limit` for the flag, and says whether it is set. */
    wait: (limit: number, signal?: AbortSignal) =>
      new Promise<boolean>((resolve) => {
        const done = () => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", done);
          resolve(isSet);
        };
        const timer = setTimeout(done, limit);
        signal?.addEventListener("abort", done);
        notify = done;
        if (isSet || signal?.aborted) done();
      }),
    /** Waits until there has been no event for `span`, and clears the flag. */
    async settle(span: number, signal?: AbortSignal): Promise<void> {
      const giveUpAt = performance.now() + span + LONGEST_BURST;
      const left = () => Math.min(setAt + span, giveUpAt) - performance.now();
      while (left() > 0 && !signal?.aborted) await sleep(left());
      isSet = false;
    },
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../src/monitor-api.ts";

/** Writes that never pause must not put off a look for ever. */
const LONGEST_BURST = 2 * SECOND;

/** Events say only that it is time to look. It has one listener at a time. */
export function makeBell() {
  let rung = false;
  let last = -Infinity;
  let notify = () => {};
  return {
    ring: () => {
      rung = true;
      last = performance.now();
      notify();
    },
    /** Waits for a ring that `quiet` has not yet answered, for at most `limit`. */
    next: (limit: number, signal: AbortSignal) =>
      new Promise<void>((resolve) => {
        const done = () => {
          clearTimeout(timer);
          signal.removeEventListener("abort", done);
          resolve();
        };
        const timer = setTimeout(done, limit);
        signal.addEventListener("abort", done);
        notify = done;
        if (rung || signal.aborted) done();
      }),
    /** Waits until it has not rung for `span`. */
    async quiet(span: number, signal?: AbortSignal): Promise<void> {
      const limit = performance.now() + span + LONGEST_BURST;
      const left = () => Math.min(last + span, limit) - performance.now();
      while (left() > 0 && !signal?.aborted) await sleep(left());
      rung = false;
    },
  };
}

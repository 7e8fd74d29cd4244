import { setTimeout as sleep } from "node:timers/promises";

/** Waits until `condition` gives something truthy, and returns that. An error counts as not yet. */
export async function until(what, condition, limit = 40_000) {
  const deadline = performance.now() + limit;
  for (let cause; ; ) {
    const asked = performance.now();
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}`, { cause });
    // A condition that starts a program must not take the processor from what it waits for.
    await sleep(50 + Math.min(performance.now() - asked, 300));
  }
}

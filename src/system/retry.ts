import { setTimeout as sleep } from "node:timers/promises";

/**
 * Repeats `attempt`, such as an HTTP request, for as long as `pauseAfter` gives the milliseconds to wait first. Then it
 * returns or throws what the last attempt did. `retries` counts from 0, so it can index a list of pauses.
 */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  pauseAfter: (outcome: { value?: T; error?: unknown }, retries: number) => number | undefined,
): Promise<T> {
  for (let retries = 0; ; retries++) {
    const running = attempt();
    const pause = await running.then(
      (value) => pauseAfter({ value }, retries),
      (error: unknown) => pauseAfter({ error }, retries),
    );
    if (pause === undefined) return running;
    await sleep(pause);
  }
}

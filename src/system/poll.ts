import { setTimeout as sleep } from "node:timers/promises";

/** Reads again and again until the reading is `enough` or `limit` has passed, and gives the last one. */
export async function pollUntil<T>(
  read: () => T | Promise<T>,
  enough: (reading: T) => boolean,
  limit: number,
): Promise<T> {
  const deadline = performance.now() + limit;
  for (let pause = 50; ; pause = Math.min(pause * 1.5, 500)) {
    const reading = await read();
    if (enough(reading) || performance.now() >= deadline) return reading;
    await sleep(pause);
  }
}

/** `npm run stress` sets `STRESS`. Only there are the full counts run, and times checked. */
export const FULL = process.env.STRESS === "full";
/** The runner's pid is new each time, and the same for every test file. */
export const SEED = Number(process.env.STRESS_SEED ?? (FULL ? process.ppid : 1));
export const LIMIT = FULL ? 3_600_000 : 240_000;

/** Numbers from 0 up to 1, the same for the same seed. */
export function seededRandom(seed = SEED) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function report(line) {
  if (FULL) process.stdout.write(`${line} · seed ${SEED}\n`);
}

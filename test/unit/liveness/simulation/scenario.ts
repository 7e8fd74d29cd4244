import { createHash } from "node:crypto";
import { DAY, HOUR, MINUTE, SECOND } from "../../../../src/system/time.ts";

export const START = Date.UTC(2026, 0, 5);
export const DAYS = 30;

/** Each happens `times` in a run, once in each equal part of it. `lasts` is a range in minutes. */
export const HAPPENINGS = {
  // Faults that stop the loop.
  "missed wake": { times: 30 },
  "failed turn": { times: 15, lasts: [0, 20] },
  "failed cycle": { times: 8 },
  dialog: { times: 15 },
  draft: { times: 10, lasts: [5, 240] },
  crash: { times: 15 },
  "crash loop": { times: 3 },
  reboot: { times: 4, lasts: [1, 5] },
  // Faults around it.
  "chat down": { times: 30, lasts: [10, 180] },
  "chatty monitor": { times: 2, lasts: [90, 150] },
  // A healthy loop that could be taken for a stopped one.
  "brief dialog": { times: 30, lasts: [0.2, 1.8] },
  conversation: { times: 30, lasts: [2, 10] },
  "long work": { times: 3, lasts: [70, 120] },
} satisfies Rates;

/** A second set, which `withStalls` adds to the first. */
export const STALLS = {
  "hung command": { times: 8 },
  "hung model call": { times: 8 },
  "failing loop": { times: 8 },
  "frozen client": { times: 3 },
  "spoilt session": { times: 2 },
  // A healthy turn that could be taken for a stalled one.
  "long build": { times: 8, lasts: [16, 40] },
  "slow answer": { times: 15, lasts: [5, 14] },
} satisfies Rates;

type Rates = Record<string, { times: number; lasts?: [number, number] }>;

export type Kind = keyof typeof HAPPENINGS | keyof typeof STALLS;

export interface Happening {
  kind: Kind;
  at: number;
  lasts: number;
  /** How long the operator takes to come, if told of it. */
  reaction: number;
}

/** All that comes from outside. It is drawn before the run, so every policy meets the same. */
export interface Scenario {
  seed: number;
  happenings: Happening[];
  /** Work. A monitor asks for a wake for some of it, and the rest waits for a check. */
  arrivals: { at: number; work: number; wakes: boolean }[];
}

export function scenarioOf(seed: number): Scenario {
  const between = randomRange(`scenario ${seed}`);
  const happenings = draw(HAPPENINGS, between);
  const arrivals: Scenario["arrivals"] = [];
  for (let at = START + MINUTE; at < START + DAYS * DAY; ) {
    arrivals.push({ at, work: between(20 * SECOND, 4 * MINUTE), wakes: between(0, 2) === 0 });
    const hour = (at % DAY) / HOUR;
    const isBurst = between(0, 4) === 0;
    at += between(0, isBurst ? MINUTE : hour >= 7 && hour < 22 ? 40 * MINUTE : 3 * HOUR);
  }
  return { seed, happenings, arrivals };
}

export function withStalls(scenario: Scenario): Scenario {
  const stalls = draw(STALLS, randomRange(`stalls ${scenario.seed}`));
  return { ...scenario, happenings: [...scenario.happenings, ...stalls] };
}

function draw(rates: Rates, between: ReturnType<typeof randomRange>): Happening[] {
  return Object.entries(rates).flatMap(([kind, shape]) => {
    const part = (DAYS * DAY) / shape.times;
    const [least = 0, most = 0] = shape.lasts ?? [];
    return Array.from({ length: shape.times }, (_, index) => ({
      kind: kind as Kind,
      at: START + between(index * part, (index + 1) * part - 6 * HOUR),
      lasts: between(least * MINUTE, most * MINUTE),
      reaction: between(5 * MINUTE, 45 * MINUTE),
    }));
  });
}

/** A seeded source of whole numbers from `least` up to, and without, `most`. */
export function randomRange(seed: string): (least: number, most: number) => number {
  const modulus = 2 ** 31 - 1;
  let state = (createHash("sha256").update(seed).digest().readUInt32BE() % (modulus - 1)) + 1;
  return (least, most) => {
    state = (state * 48271) % modulus;
    return Math.floor(least + (state / modulus) * (most - least));
  };
}

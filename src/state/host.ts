import { uptime } from "node:os";
import * as z from "zod/mini";
import type { Repo } from "../system/git/repo.ts";
import { bootId } from "../system/process/identity.ts";
import { MINUTE, SECOND } from "../system/time.ts";
import { progress } from "./progress.ts";
import { stateFile } from "./store/state-file.ts";

const readingSchema = z.object({
  boot: z.string(),
  /** The time spent suspended since boot, which uptime counts and the monotonic clock does not. */
  slept: z.number(),
  /** The wall clock less the uptime. It changes only when the clock is set. */
  epoch: z.number(),
});

const jumpSchema = z.object({
  at: z.number(),
  kind: z.enum(["boot", "resume", "clock"]),
  /** Set when the clock went back: the number of cycles begun by then, all of which are dated by the old clock. */
  cyclesBefore: z.optional(z.number()),
});

export type HostReading = z.output<typeof readingSchema>;
/** A boot, a resume from suspend or a clock step, after which a gap between cycles is no fault of the loop. */
export type TimeJump = z.output<typeof jumpSchema>;

const file = stateFile("host.json", z.nullable(z.extend(readingSchema, { last: z.optional(jumpSchema) })), null, {
  memoryFallback: true,
});

/** The host's latest boot, resume or clock step since the first call, dated when it was first noticed. */
export function noticeTimeJump(repo: Repo, reading = readHost()): TimeJump | undefined {
  const before = file.read(repo);
  const kind = before ? jumpBetween(before, reading) : undefined;
  if (before && !kind) return before.last;
  const { serial } = progress.read(repo);
  // A step back stays in force through later jumps, until a cycle begins.
  const wentBack = before && (reading.epoch < before.epoch - MINUTE || before.last?.cyclesBefore === serial);
  const last = kind && { at: repo.now(), kind, cyclesBefore: wentBack ? serial : undefined };
  try {
    file.write(repo, { ...reading, last });
    return last;
  } catch {
    // A jump that cannot be recorded would be new at every run, and hold back alerts for ever.
    return undefined;
  }
}

function readHost(): HostReading {
  const up = uptime() * SECOND;
  return {
    boot: bootId(),
    slept: Math.round(up - Number(process.hrtime.bigint()) / 1e6),
    epoch: Math.round(Date.now() - up),
  };
}

function jumpBetween(before: HostReading, now: HostReading): TimeJump["kind"] | undefined {
  if (now.boot !== before.boot) return "boot";
  if (now.slept - before.slept > 10 * SECOND) return "resume";
  return Math.abs(now.epoch - before.epoch) > MINUTE ? "clock" : undefined;
}

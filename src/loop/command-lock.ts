import { join } from "node:path";
import { includeInSparseCheckout } from "../ledger/in-tree/sparse.ts";
import type { Bot } from "../state/bot/open.ts";
import { describeLock, readLock } from "../state/lock.ts";
import { withFileLock } from "../system/files/file-lock.ts";
import { clearOurIndexLock } from "../system/git/index-lock.ts";
import { clearKilledPush } from "../system/git/leftovers.ts";
import { MINUTE, SECOND } from "../system/time.ts";

/** Someone else has the checkout. */
export interface Wait {
  result: "wait";
  who: string;
}

/** How long to wait for a command that may be running a script. */
export function scriptPatience({ settings }: Bot): number {
  return settings.scripts.timeout_seconds * SECOND + MINUTE;
}

/** Keeps two checks from running the heartbeats at once on systemd's clock. It is taken before the command lock. */
export async function withHeartbeatLock<T>(bot: Bot, check: () => Promise<T>, patience = 0): Promise<T | Wait> {
  const done = await withFileLock(join(bot.stateDir, "check.running"), check, patience);
  return done ?? { result: "wait", who: "another check is running" };
}

/** Runs one cycle command at a time. This lock lasts for one command, where the cycle's lock lasts from begin to end. */
export async function withCommandLock<T>(bot: Bot, command: () => Promise<T>, patience = 0): Promise<T | Wait> {
  const run = async () => {
    await clearOurIndexLock(bot);
    await clearKilledPush(bot);
    includeInSparseCheckout(bot);
    return { value: await command() };
  };
  const done = await withFileLock(join(bot.stateDir, "cycle.running"), run, patience);
  if (done) return done.value;
  const lock = readLock(bot);
  return { result: "wait", who: lock ? describeLock(lock) : "another opsbot-core command is running" };
}

import { join } from "node:path";
import * as z from "zod/mini";
import { CLIENT_VARIABLES } from "../settings/names.ts";
import type { Settings } from "../settings/schema.ts";
import { readText, removeFile, replaceFile, statIfPresent } from "../system/files/files.ts";
import type { Repo } from "../system/git/repo.ts";
import { parseJson } from "../system/json.ts";
import { bootId, identify, ownIdentity, processAge, processState } from "../system/process/identity.ts";
import { oneLine } from "../system/text.ts";
import { DAY, duration, MINUTE, SECOND, stamp } from "../system/time.ts";
import { type Progress, progress } from "./progress.ts";
import { loopSession, type Work } from "./sessions.ts";
import { storedTime } from "./stored-time.ts";

/** An agent's process and session. Either is empty when unknown. */
export interface Holder {
  pid: string;
  session: string;
}

export interface Lock extends Holder {
  started: number;
  unreadable?: boolean;
  agent: "alive" | "gone" | "unknown";
  /** The process of the `cycle begin` that took it. Missing once that command has printed its result. */
  beginCommand?: "alive" | "gone" | "unknown";
  /** Missing for a lock that another tool took. */
  progress?: Progress;
  /** What the hooks say of the turn that took it. */
  work?: Work;
}

export type LockState =
  | { state: "free" }
  | { state: "held"; lock: Lock; heldUntil: number }
  | { state: "abandoned"; lock: Lock; kind: "session-ended" | "failed-turn"; why: string };

const lockSchema = z.object({
  pid: z.catch(z.coerce.string().check(z.regex(/^[1-9]\d*$/)), ""),
  session: z.catch(z.string(), ""),
  started: storedTime,
});

/** Who is running this command. The pid is the agent's, because the CLI exits between begin and end. */
export function caller(env = process.env): Holder {
  const first = (part: "pid" | "session") =>
    Object.values(CLIENT_VARIABLES)
      .map((names) => env[names[part] ?? ""])
      .find(Boolean) ?? "";
  return { pid: /^[1-9]\d*$/.test(first("pid")) ? first("pid") : "", session: first("session") };
}

export function readLock(repo: Repo): Lock | undefined {
  const text = readLockText(repo);
  if (text === undefined) return undefined;
  const stored = lockSchema.safeParse(parseJson(text)).data;
  if (!stored) {
    const started = statIfPresent(lockPath(repo))?.mtimeMs ?? repo.now();
    return { pid: "", session: "", started, unreadable: true, agent: "unknown" };
  }
  const latest = progress.read(repo);
  const ours = latest.lock === text ? latest : undefined;
  const rebooted = ours?.boot !== undefined && ours.boot !== bootId();
  const loop = ours && loopSession(repo);
  const session = loop?.cycle?.serial === ours?.serial ? loop : undefined;
  const agent = ours?.agent ?? (stored.pid ? undefined : session?.process);
  return {
    ...stored,
    agent: rebooted ? "gone" : agent ? processState(agent) : stateByPid(stored, repo.now()),
    work: session?.cycle?.work,
    beginCommand: ours?.beginner ? processState(ours.beginner) : undefined,
    progress: ours,
  };
}

/** Who began the latest cycle, whether or not it has ended. */
export function latestHolder(repo: Repo): Holder {
  return lockSchema.safeParse(parseJson(progress.read(repo).lock)).data ?? { pid: "", session: "" };
}

export function judgeLock(lock: Lock | undefined, settings: Settings, now: number): LockState {
  if (!lock) return { state: "free" };
  const abandoned = (kind: "session-ended" | "failed-turn", why: string): LockState => ({
    state: "abandoned",
    lock,
    kind,
    why,
  });
  const { work } = lock;
  // A running turn keeps the lock while its agent lives. If we cannot see the process, it keeps the lock for a day.
  const working = work?.state === "live" ? (lock.agent === "alive" ? Infinity : DAY) : 0;
  const limit = Math.max(settings.lock_max_minutes * MINUTE, working);
  const heldUntil = Math.max(lock.started + limit, lock.progress?.extendedUntil ?? 0);
  if (lock.unreadable) return abandoned("failed-turn", "the lock file is unreadable");
  if (lock.agent === "gone") return abandoned("session-ended", `its process ${lock.pid && `${lock.pid} `}is gone`);
  if (lock.beginCommand === "gone") return abandoned("failed-turn", "cycle begin was cut short");
  if (work?.state === "over") {
    const releasedAt = work.at + settings.liveness.grace_minutes * MINUTE;
    return now >= releasedAt || work.at > now
      ? abandoned(work.kind, work.why)
      : { state: "held", lock, heldUntil: releasedAt };
  }
  if (now >= heldUntil) return abandoned("failed-turn", `it is older than ${duration(heldUntil - lock.started)}`);
  if (lock.started > now + limit) return abandoned("failed-turn", "it is dated in the future");
  return { state: "held", lock, heldUntil };
}

export function isHeldBy(lock: Holder, who: Holder): boolean {
  return (who.session !== "" && who.session === lock.session) || (who.pid !== "" && who.pid === lock.pid);
}

/** Whether `who` may act on the lock. Anyone may on one that was taken from a plain shell, since it names no holder. */
export function isOpenTo(lock: Holder, who: Holder): boolean {
  return isHeldBy(lock, who) || (lock.pid === "" && lock.session === "");
}

export function describeLock(lock: Lock): string {
  const names = [lock.session && `session ${oneLine(lock.session, 64)}`, lock.pid && `pid ${lock.pid}`].filter(Boolean);
  return `the cycle begun ${stamp(lock.started)} by ${names.join(", ") || "an unnamed session"}`;
}

/** Takes the lock, over any other. The caller holds the command lock and has judged the old lock. */
export function takeLock(repo: Repo, who: Holder): Progress {
  const text = `${JSON.stringify({ pid: who.pid, session: who.session, started: stamp(repo.now()) })}\n`;
  const agent = who.pid ? identify(Number(who.pid)) : undefined;
  const begun = {
    serial: progress.read(repo).serial + 1,
    lock: text,
    boot: bootId(),
    agent,
    beginner: ownIdentity(),
  };
  progress.write(repo, begun);
  replaceFile(lockPath(repo), text);
  return begun;
}

export function releaseLock(repo: Repo): void {
  removeFile(lockPath(repo));
}

function stateByPid({ pid, started }: Holder & { started: number }, now: number): Lock["agent"] {
  if (!pid) return "unknown";
  if (!identify(Number(pid))) return "gone";
  // A process younger than the lock only has the same pid as the one that took it.
  const age = processAge(Number(pid)) ?? Infinity;
  return age < now - started - 2 * SECOND ? "gone" : "alive";
}

function readLockText(repo: Repo): string | undefined {
  try {
    return readText(lockPath(repo));
  } catch {
    return "";
  }
}

function lockPath(repo: Repo): string {
  return join(repo.gitDir, "opsbot-cycle.lock");
}

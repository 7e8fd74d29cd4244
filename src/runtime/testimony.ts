// What the client itself says of its turn: through its session file, its hooks and its transcript.
import type { SessionFile } from "../clients/client.ts";
import type { ClientProcess } from "../clients/processes.ts";
import { sessionFileOf } from "../clients/session-file.ts";
import { lastEnding } from "../clients/transcript.ts";
import type { Bot } from "../state/bot/open.ts";
import { isAlive, isShared, type Session, sessions } from "../state/sessions.ts";
import { statIfPresent } from "../system/files/files.ts";
import { pidOf } from "../system/process/identity.ts";
import { MINUTE } from "../system/time.ts";

export interface Testimony {
  /** Missing where the client says nothing that we can rely on. */
  turn?: "running" | "waiting" | "ended";
  /** The session file says that nothing runs. Unlike a hook's word, that cannot be out of date. */
  certain?: boolean;
  /** The process that it is of. */
  pid?: number;
}

/** A turn can end with no hook and no row, so the hooks' word that it runs lasts only so long after its last sign. */
const BELIEVED = 30 * MINUTE;

/** Where the runtime cannot name the pane's `clients`, the loop's session is taken to be the one in it. */
export function testimonyOf(bot: Bot, clients: readonly ClientProcess[]): Testimony {
  const inPane = clients.map(({ pid }) => pid);
  const session = sessionOf(bot, inPane);
  const pids = inPane.length === 0 && session?.process ? [pidOf(session.process)] : inPane;
  const hooks = session && turnByHooks(session, bot.now());
  for (const pid of pids) {
    const status = sessionFileOf(pid)?.status;
    if (status) return { ...turnByFile(status, hooks), pid };
  }
  return { turn: hooks, pid: pids.at(-1) };
}

/** The session of a process that has ended says nothing, so a kill, which fires no hook, blocks nothing. */
function sessionOf(bot: Bot, pids: readonly number[]): Session | undefined {
  const { loop, others } = sessions.read(bot);
  const isInPane = ({ process }: Session) => process !== undefined && pids.includes(pidOf(process));
  const candidates = [
    ...others.filter(isInPane),
    ...(loop && (pids.length === 0 || isInPane(loop) || isShared(loop)) ? [loop] : []),
  ];
  // One process may have held several conversations.
  return candidates.filter(isAlive).toSorted((a, b) => (b.turn?.at ?? 0) - (a.turn?.at ?? 0))[0];
}

function turnByFile(status: NonNullable<SessionFile["status"]>, hooks: Testimony["turn"]): Testimony {
  switch (status) {
    case "idle":
      return { turn: "ended", certain: true };
    case "background":
      // The last answer is on file while the Stop hooks still run, and they may continue the turn.
      return { turn: hooks ?? "ended" };
    case "busy":
      return { turn: "running" };
    case "waiting":
      return { turn: "waiting" };
  }
}

function turnByHooks({ turn, transcript }: Session, now: number): Testimony["turn"] {
  if (turn?.state !== "running") return turn && "ended";
  try {
    if (transcript && lastEnding(transcript.client, transcript.path, turn.at)) return "ended";
    const lastSignAt = Math.max(turn.at, (transcript && statIfPresent(transcript.path)?.mtimeMs) ?? 0);
    return Math.abs(now - lastSignAt) < BELIEVED ? "running" : undefined;
  } catch {
    // With an unreadable transcript, an Esc could not be seen.
    return undefined;
  }
}

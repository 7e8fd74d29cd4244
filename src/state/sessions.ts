import * as z from "zod/mini";
import { CLIENT_NAMES, CLIENT_VARIABLES } from "../settings/names.ts";
import type { Repo } from "../system/git/repo.ts";
import { pidOf, processState } from "../system/process/identity.ts";
import { inputOf } from "../system/process/list.ts";
import { MINUTE } from "../system/time.ts";
import { stateFile } from "./store/state-file.ts";

/** How long a person is taken to stay at the agent's terminal. */
export const ATTENDED = 10 * MINUTE;

const failureSchema = z.object({
  kind: z.enum(["plan-limit", "refused", "failed-turn"]),
  /** What the client said, on one line. */
  said: z.string(),
  at: z.number(),
  /** The first of the turns that have failed in a row, and their number. */
  first: z.number(),
  times: z.number(),
  /** When a usage limit is said to lift. */
  resets: z.optional(z.number()),
});

/** What became of the turn that took the lock. */
const workSchema = z.discriminatedUnion("state", [
  /** It is running, or left background work that is. */
  z.object({ state: z.literal("live"), background: z.optional(z.boolean()) }),
  /** It ended with a wake armed, and may mean to go on then. */
  z.object({ state: z.literal("sleeping") }),
  z.object({
    state: z.literal("over"),
    at: z.number(),
    kind: z.enum(["failed-turn", "session-ended"]),
    why: z.string(),
  }),
]);

const sessionSchema = z.object({
  id: z.string(),
  /** The identity of the client's process. */
  process: z.optional(z.string()),
  transcript: z.optional(z.object({ client: z.enum(CLIENT_NAMES), path: z.string() })),
  /** Missing until a hook has reported a turn, so that nothing is concluded where no hooks run. */
  turn: z.optional(z.object({ state: z.enum(["running", "background", "ended"]), at: z.number() })),
  /** The last cycle that it began, by serial number. */
  cycle: z.optional(z.object({ serial: z.number(), work: workSchema })),
  failure: z.optional(failureSchema),
  /** The wakes that its last Stop showed, and whether no cycle has begun since. */
  armed: z.optional(
    z.object({ fresh: z.boolean(), wakes: z.array(z.object({ at: z.optional(z.number()), prompt: z.string() })) }),
  ),
  /** When its process exited or was replaced, which loses any wake. */
  unarmed: z.optional(z.number()),
  exited: z.optional(z.boolean()),
  /** As its last hook named it. */
  permissionMode: z.optional(z.string()),
  /** When a person last prompted or interrupted it. */
  attended: z.optional(z.number()),
});

export type Session = z.output<typeof sessionSchema>;
export type TurnFailure = z.output<typeof failureSchema>;
export type Work = z.output<typeof workSchema>;

const schema = z.object({
  /** The last session that began a cycle. Only its hooks count. */
  loop: z.optional(sessionSchema),
  /** The latest others, since any of them may begin a cycle in the middle of a turn. */
  others: z.array(sessionSchema),
});

export type Sessions = z.output<typeof schema>;

export const sessions = stateFile("sessions.json", schema, { others: [] });

export const loopSession = (repo: Repo): Session | undefined => sessions.read(repo).loop;

export function isAlive(session: Session): boolean {
  return !session.exited && session.process !== undefined && processState(session.process) === "alive";
}

/** Whether its process is a daemon, which serves many sessions and outlives their terminals. */
export function isShared({ process, transcript }: Session): boolean {
  if (!process || !transcript || CLIENT_VARIABLES[transcript.client].pid) return false;
  return !inputOf({ pid: pidOf(process) }).startsWith("/dev/pts/");
}

/** Whether it still has an agent. A daemon counts only for as long as it runs the session's turn. */
export function hasAgent(session: Session): boolean {
  return isAlive(session) && (!isShared(session) || session.turn?.state === "running");
}

/** Finds a session by its id, or by its process, since `/clear` gives it a new id. */
export function findSession({ loop, others }: Sessions, id: string, process: string | undefined): Session | undefined {
  const known = [...(loop ? [loop] : []), ...others];
  const byProcess = process === undefined ? undefined : known.find((session) => session.process === process);
  // A second client that resumes a living session shares its id, and is still someone else.
  return byProcess ?? known.find((session) => id !== "" && session.id === id && !(process && isAlive(session)));
}

export function withOther(
  { loop, others }: Sessions,
  was: Session | undefined,
  session: Session | undefined,
): Sessions {
  return { loop, others: [...others.filter((other) => other !== was), ...(session ? [session] : [])].slice(-8) };
}

/** Makes the caller the loop's session, as it begins a cycle. A plain shell is no session, and changes nothing. */
export async function claimLoop(repo: Repo, id: string, process: string | undefined, serial: number): Promise<void> {
  if (!id && !process) return;
  const claim = (all: Sessions): Sessions => {
    const was = findSession(all, id, process);
    const turn = was?.turn && was.turn.state !== "running" ? { state: "running" as const, at: repo.now() } : was?.turn;
    const loop: Session = {
      ...was,
      id: id || (was?.id ?? ""),
      process: process ?? was?.process,
      turn,
      cycle: turn && { serial, work: { state: "live" } },
      armed: was?.armed && { ...was.armed, fresh: false },
      unarmed: undefined,
      exited: undefined,
    };
    return { ...withOther(all, was, all.loop === was ? undefined : all.loop), loop };
  };
  const stored = sessions.read(repo);
  if (JSON.stringify(claim(stored)) !== JSON.stringify(stored)) await sessions.update(repo, claim);
}

/** A complete cycle shows that turns work again. */
export async function forgetFailure(repo: Repo): Promise<void> {
  if (!loopSession(repo)?.failure) return;
  await sessions.update(repo, ({ loop, others }) => ({ loop: loop && { ...loop, failure: undefined }, others }));
}

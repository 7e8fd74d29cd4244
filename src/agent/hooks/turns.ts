import type { Session, TurnFailure, Work } from "../../state/sessions.ts";

/** Something that happened to a session, from a hook or from its transcript. */
export type TurnEvent =
  | { type: "launch" }
  | { type: "prompt"; byPerson: boolean }
  /** `wakes` is missing where the client does not say. */
  | { type: "stop"; background: boolean; wakes?: NonNullable<Session["armed"]>["wakes"] }
  | ({ type: "failure" } & Pick<TurnFailure, "kind" | "said" | "resets">)
  | { type: "interrupt" }
  /** We ended the turn, for the operator or because it had stalled. Nobody is at its terminal. */
  | { type: "interrupt-command" }
  | { type: "exit" };

export interface Outcome {
  session: Session;
  outage?: { kind: TurnFailure["kind"] | "session-ended"; note: string };
  /** The cycle whose items must not come back by themselves. */
  park?: number;
}

/** Applies an event. `open` is the serial number of the cycle that holds the lock, if one does. */
export function afterEvent(session: Session, event: TurnEvent, open: number | undefined, at: number): Outcome {
  const { cycle } = session;
  const holdsLock = cycle !== undefined && cycle.serial === open && cycle.work.state !== "over";
  // Background work outlives a later turn that fails or is interrupted, but not its process.
  const backgroundGoesOn =
    cycle?.work.state === "live" && cycle.work.background && (event.type === "failure" || event.type === "interrupt");
  const withWork = (work: Work) => (holdsLock && !backgroundGoesOn ? { serial: cycle.serial, work } : cycle);
  const over = (why: string, kind: "failed-turn" | "session-ended" = "failed-turn") => ({
    turn: session.turn && { state: "ended" as const, at },
    cycle: withWork({ state: "over", at, kind, why }),
  });
  const fail = (from: Session, failure: Pick<TurnFailure, "kind" | "said" | "resets">): Outcome => ({
    session: {
      ...from,
      ...over(failure.said),
      turn: { state: "ended", at },
      failure: repeated(session.failure, failure, at),
    },
    outage: { kind: failure.kind, note: failure.said },
  });

  switch (event.type) {
    case "launch":
      return {
        session: {
          ...session,
          ...over("its agent was started anew", "session-ended"),
          armed: undefined,
          unarmed: at,
          exited: undefined,
          failure: undefined,
        },
      };
    case "prompt": {
      // A prompt that arrives during a turn is queued, and begins none.
      const turn = session.turn?.state === "running" ? session.turn : { state: "running" as const, at };
      return { session: { ...session, turn, exited: undefined, attended: event.byPerson ? at : session.attended } };
    }
    case "stop": {
      const { background, wakes } = event;
      const sleeps = wakes !== undefined && wakes.length > 0;
      const stopped: Session = {
        ...session,
        turn: { state: background ? "background" : "ended", at },
        armed: wakes && { fresh: true, wakes },
        unarmed: sleeps ? undefined : session.unarmed,
      };
      if (holdsLock && !background && !sleeps)
        return fail(stopped, { kind: "failed-turn", said: "the turn ended with its cycle still open" });
      // Even a cycle that had failed has been taken up again if work is now running.
      const running = background && open !== undefined && cycle?.serial === open;
      const after = running
        ? { serial: open, work: { state: "live" as const, background } }
        : withWork({ state: "sleeping" });
      return { session: { ...stopped, cycle: after, failure: undefined } };
    }
    case "failure":
      return fail(session, event);
    case "interrupt":
      return {
        session: { ...session, ...over("a person interrupted it"), attended: at },
        park: holdsLock && !backgroundGoesOn ? cycle.serial : undefined,
      };
    case "interrupt-command":
      // The turn never got as far as arming its wake.
      return { session: { ...session, ...over("opsbot-core interrupted it"), unarmed: at } };
    case "exit":
      return {
        session: {
          ...session,
          ...over("its session ended", "session-ended"),
          armed: undefined,
          unarmed: at,
          exited: true,
        },
        outage: { kind: "session-ended", note: "the agent exited" },
      };
  }
}

function repeated(
  before: TurnFailure | undefined,
  { kind, said, resets }: Pick<TurnFailure, "kind" | "said" | "resets">,
  at: number,
): TurnFailure {
  // A message that repeats after its reset time had that time wrong. Read afresh, "10am" would mean tomorrow.
  const disproved = before?.said === said && (before.resets ?? 0) <= at;
  return {
    kind,
    said,
    at,
    first: before?.first ?? at,
    times: (before?.times ?? 0) + 1,
    resets: disproved ? undefined : resets,
  };
}

import * as z from "zod/mini";
import { cursorAt, cursorHolds, readTranscript, type TranscriptEvent } from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";
import { type Act, actsOf, isLoopPrompt, isRequest, type Loop, signalsIn } from "./signals.ts";

const amount = z.int().check(z.gte(0));

/** What has happened since the last review, up to `offset`. */
export const tallySchema = z.object({
  offset: amount,
  mark: z.string(),
  /** How often the transcript was replaced. Counts from different ones cannot be compared. */
  restarts: amount,
  turns: amount,
  edits: amount,
  checks: amount,
  corrections: amount,
  commits: amount,
  /** The edits since the last prompt, and the most from any one prompt. */
  run: amount,
  longestRun: amount,
  /** Whether the turn in hand is among `turns`. After `ended`, a new cycle is a new turn even with no prompt. */
  turn: z.enum(["uncounted", "counted", "ended"]),
  /** The reviews acknowledged in this cycle. Each was one of its records, and none was work. */
  acks: amount,
});

export type Tally = z.output<typeof tallySchema>;

export const EMPTY_TALLY: Tally = {
  offset: 0,
  mark: "",
  restarts: 0,
  turns: 0,
  edits: 0,
  checks: 0,
  corrections: 0,
  commits: 0,
  run: 0,
  longestRun: 0,
  turn: "uncounted",
  acks: 0,
};

/** Reads on from the tally's offset. The result does not depend on how often, or where in a turn, it is called. */
export function advance(before: Tally, { client, transcript }: Source, loop?: Loop, triggerWords?: string[]): Tally {
  const tally = cursorHolds(transcript, before) ? { ...before } : { ...EMPTY_TALLY, restarts: before.restarts + 1 };
  for (const { end, events } of readTranscript(client, transcript, tally.offset)) {
    for (const event of events) countEvent(tally, event, loop, triggerWords);
    tally.offset = end;
  }
  return { ...tally, ...cursorAt(transcript, tally.offset) };
}

/** What is left once a review that began at `at` has finished. */
export function reviewed(tally: Tally, at: Tally): Tally {
  if (tally.restarts !== at.restarts) return tally;
  const left = { ...tally };
  for (const key of ["turns", "edits", "checks", "corrections", "commits"] as const) {
    left[key] = Math.max(0, tally[key] - at[key]);
  }
  return { ...left, run: Math.min(left.run, left.edits), longestRun: Math.min(left.longestRun, left.edits) };
}

/** Only prompts and calls count. A review reaches the agent as a hook's context or a tool's result, so it never does. */
export function countEvent(tally: Tally, event: TranscriptEvent, loop?: Loop, triggerWords?: string[]): void {
  if (event.type === "prompt") {
    Object.assign(tally, { turn: "uncounted", run: 0, acks: 0 });
    if (event.automatic || isLoopPrompt(event.text, loop) || isRequest(event.text, triggerWords)) return;
    const { check, correction } = signalsIn(event.text);
    tally.checks += Number(check);
    tally.corrections += Number(correction);
    countTurn(tally);
  } else if (event.type === "call" && event.kind === "edit") {
    tally.edits++;
    tally.longestRun = Math.max(tally.longestRun, ++tally.run);
    countTurn(tally);
  } else if (event.type === "call") {
    for (const act of actsOf(event)) countAct(tally, act);
  }
}

function countAct(tally: Tally, act: Act): void {
  if (act.type === "ack") tally.acks++;
  if (act.type === "cycle-begin" && tally.turn === "ended") tally.turn = "uncounted";
  if (act.type === "commit") {
    tally.commits++;
    countTurn(tally);
  }
  if (act.type === "cycle-end") {
    if (act.records > tally.acks) countTurn(tally);
    if (tally.turn === "counted") tally.turn = "ended";
    tally.acks = 0;
  }
}

function countTurn(tally: Tally): void {
  if (tally.turn !== "uncounted") return;
  tally.turns++;
  tally.turn = "counted";
}

import type { Session } from "../state/sessions.ts";

/** What a transcript's row shows the agent doing. Unlike a `TranscriptEvent`, a call is seen as soon as it begins. */
export type Activity = { at: number } & (
  | { type: "prompt" | "words" }
  /** The `subject` is the command line or the file. Two calls with the same `input` ask for the same thing. */
  | { type: "call"; id: string; tool: string; subject: string; input: string }
  | { type: "result"; id: string; outcome: Outcome }
);

/** `running` leaves a command in the background, and so does `unchanged`, but it has printed nothing new. */
export type Outcome = "done" | "failed" | "running" | "unchanged";

/** How to tell that a client's turn is getting somewhere. */
export interface ActivityReader {
  /** A row with none of these shows no activity, and is not decoded. */
  signs: readonly string[];
  activityOf(row: unknown): Activity[];
  /** Whether a process comes from a command of the session's agent, and not from a hook or an MCP server. */
  isCommand(pid: number, session: Pick<Session, "id"> & { pid: number }): boolean;
}

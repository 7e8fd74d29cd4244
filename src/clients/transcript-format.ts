/** What happened in a session, in the same terms for every client. */
export type TranscriptEvent =
  /** An `automatic` one is a wake-up or a notification, which nobody typed. */
  | { type: "prompt"; text: string; automatic: boolean }
  | { type: "answer"; text: string }
  /** The `subject` is the command line or the file, and `detail` the rest of the input. */
  | { type: "call"; id: string; kind: "command" | "edit" | "other"; tool: string; subject: string; detail: string }
  | { type: "result"; id: string; text: string; failed: boolean }
  /** What the client itself did, such as a compaction. */
  | { type: "note"; text: string };

/** How one client writes its transcripts. Both functions take any JSON, and pass over what they do not know. */
export interface TranscriptFormat {
  /** A row with none of these has no events, and is not even decoded. */
  signs: readonly string[];
  eventsOf(row: unknown): TranscriptEvent[];
  originOf(row: unknown): { session: string; cwd: string } | undefined;
}

import type * as z from "zod/mini";
import type { Variables } from "../../src/monitor-api.ts";

/** What a person wrote. Never one of our own messages. */
export interface Message {
  /** Unique in its channel, and the same when the message is read again. */
  id: string;
  /** The sender's id, never a display name. */
  from: string;
  text: string;
  /** When the service took it. */
  at: number;
  conversation?: string;
  thread?: string;
  /** It came by a way that is open to anyone, so only a code in it can vouch for the sender. */
  unproven?: boolean;
}

/** Messages, oldest first, and the cursor that is stored once all of them are. */
export interface Batch<Cursor> {
  messages: Message[];
  cursor: Cursor;
  /** For the operator, when something was passed over and reading goes on. */
  warning?: string;
}

/** All that differs between chat services in reading. */
export interface Source<Cursor = unknown> {
  title: string;
  /** It cannot be read without these. Like its optional variables, they start with the name of the channel. */
  secrets: readonly string[];
  /** What else to check when it is refused. */
  advice?: string;
  /** The time from the end of one reading to the start of the next. */
  pause: number;
  cursor: z.ZodMiniType<Cursor>;
  /** Names the bot account or conversation. A cursor counts only for the one that it came from. */
  origin(variables: Variables): string;
  /** The cursor from which nothing older than `at` is read. */
  startAt(at: number): Cursor;
  /**
   * One reading: a poll, or a stream for as long as it lasts. It yields at least once if the service answers, and is
   * resumed only after the batch is stored. It throws a `ReadFailure` or a `BadVariable`.
   */
  read(cursor: Cursor, variables: Variables, signal: AbortSignal): AsyncIterable<Batch<Cursor>>;
}

/** `refused` lasts until the operator mends something. `wait` is what the service asked for. */
export class ReadFailure extends Error {
  readonly kind: "refused" | "passing";
  readonly wait?: number;

  constructor(kind: ReadFailure["kind"], message: string, wait?: number) {
    super(message);
    this.kind = kind;
    this.wait = wait;
  }
}

import type { Session } from "../state/sessions.ts";

/** A living session, and what the caller knows of it. */
export interface Recipient {
  session: Session;
  pid: number;
  root: string;
  /** Whether its last turn was ended with Esc. */
  wasInterrupted: boolean;
}

/** A way to start a turn with no keys. Neither client replies, so a `send` that succeeds proves nothing. */
export type Inbox =
  | { state: "open"; send(text: string): Promise<void> }
  /** `why` is a clause for people. */
  | { state: "closed"; why: string };

export const closedInbox = (why: string): Inbox => ({ state: "closed", why });

export const describeClosed = ({ why }: { why: string }): string => `its inbox cannot be used, since ${why}`;

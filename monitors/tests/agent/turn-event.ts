export interface ToolCall {
  tool_name?: string;
  tool_input?: Record<string, unknown>;
}

/** An event of a session, from a client's hook or from an adapter. */
export interface Turn extends ToolCall {
  event: string;
  session: string;
  /** Who hears the answer: the session, or a subagent of it. */
  listener: string;
  /** The client's process. */
  pid?: number;
  visitor?: boolean;
  /** The session has lost what it was told. */
  compacted?: boolean;
  /** The client goes straight on to another session. */
  replaced?: boolean;
  /** The answer is to wait for a result that covers this call. */
  settle?: boolean;
  /** The answer can deny a call, but has no way to carry news. */
  mute?: boolean;
  /** Where a project's entry and a global one both fire, whether the other came first. Ask it only once. */
  isDuplicate(): boolean;
}

import type { Client } from "../agent/hooks/input.ts";

export interface OutputLimit {
  /** How much of a command's output reaches the model, less room for the client's own lines. */
  room: number;
  sizeOf: (text: string) => number;
}

/** Claude Code cuts a command's output at 30,000 characters, and Codex at about 10,000 bytes. */
export function outputLimit(): OutputLimit {
  return process.env.CODEX_SESSION_ID
    ? { room: 9500, sizeOf: (text) => Buffer.byteLength(text) }
    : { room: 27_000, sizeOf: (text) => text.length };
}

/** The same for a hook's context at a prompt. Claude Code takes 10,000 characters, and our entry asks Codex for more. */
export function contextLimit(client: Client): OutputLimit {
  return client === "codex"
    ? { room: 90_000, sizeOf: (text) => Buffer.byteLength(text) }
    : { room: 9800, sizeOf: (text) => text.length };
}

import { CLIENT_NAMES, type Command, command, installCommands } from "../../src/monitor-api.ts";
import { AGENDA_COMMANDS } from "./agenda/commands.ts";

const acts = () => import("./replies/act.ts");
const reads = () => import("./replies/read.ts");
const ONLY_SESSION = { "session-id": { value: "ID", help: "only this session" } } as const;

export const REVIEW_COMMANDS: Command[] = [
  command({
    name: "review run",
    summary: "Review a session now, if a review is due",
    flags: {
      "session-id": { value: "ID", help: "the session, which must be the transcript's own (required)" },
      transcript: { value: "PATH", help: "its transcript (required)" },
      force: { help: "review even if none is due" },
    },
    example: "review run --session-id 5f0c9a1e --transcript session.jsonl --force",
    exits: "0 reviewed, or none due · 1 failed or refused",
    run: async (call) => (await import("./replies/run.ts")).runReply(call, call.flags),
  }),
  command({
    name: "review list",
    summary: "List the project's reviews",
    flags: ONLY_SESSION,
    example: "review list",
    run: async (call) => (await reads()).listReply(call, call.flags["session-id"]),
  }),
  command({
    name: "review show",
    summary: "Show a review and its answers, by default the latest",
    args: ["[NUMBER]"],
    flags: { "session-id": { value: "ID", help: "the session (default: the caller's, else the last one reviewed)" } },
    example: "review show 2",
    exits: "0 shown · 1 no such review, or it was changed",
    run: async (call) => (await reads()).showReply(call, call.flags["session-id"]),
  }),
  command({
    name: "review status",
    summary: "Show how each session stands, and the tokens used",
    flags: ONLY_SESSION,
    example: "review status",
    run: async (call) => (await reads()).statusReply(call, call.flags["session-id"]),
  }),
  command({
    name: "review answer",
    summary: "Answer a finding",
    args: ["ID", "fixed|deferred|rejected"],
    flags: {
      note: { value: "TEXT", help: "what was done, or why not (required)" },
      "session-id": { value: "ID", help: "the session (default: the caller's, else the one with this finding)" },
    },
    example: 'review answer 7c1e-R1-2 fixed --note "Added the missing import"',
    exits: "0 recorded · 1 refused",
    run: async (call) => (await acts()).answerReply(call, call.flags),
  }),
  command({
    name: "review ack",
    summary: "Acknowledge a review whose findings are all answered",
    flags: {
      "session-id": { value: "ID", help: "the session that was reviewed (required)" },
      sha256: { value: "HASH", help: "the review's SHA-256, as delivered (required)" },
    },
    example: "review ack --session-id 5f0c9a1e --sha256 HASH",
    exits: "0 acknowledged · 1 refused",
    run: async (call) => (await acts()).ackReply(call, call.flags),
  }),
  ...installCommands({
    monitor: "review",
    summary: "Have a second model review an agent's sessions",
    client: { value: "NAME", choices: CLIENT_NAMES, help: "claude (the default) or codex" },
    run: async (call, wanted) => (await import("./agent/install.ts")).installReply(call, wanted),
  }),
  ...AGENDA_COMMANDS,
];

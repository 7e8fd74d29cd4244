import { type Command, command } from "../../../src/monitor-api.ts";

const replies = () => import("./replies.ts");
const SESSION = { "session-id": { value: "ID", help: "the session (default: the caller's)" } } as const;
const exits = "0 recorded · 1 no item is open";

const marking = (verb: string, state: "done" | "skipped", note: string) =>
  command({
    name: `agenda ${verb}`,
    summary: `Record an item of the agenda as ${state}`,
    args: ["N"],
    flags: { note: { value: "TEXT", help: `${note} (required)` }, ...SESSION },
    example: `agenda ${verb} 2 --note TEXT`,
    exits,
    run: async (call) => (await replies()).markReply(call, call.flags, state),
  });

export const AGENDA_COMMANDS: Command[] = [
  command({
    name: "agenda show",
    summary: "Show the lists that a session goes through one by one",
    flags: SESSION,
    example: "agenda show",
    run: async (call) => (await replies()).showReply(call, call.flags),
  }),
  marking("done", "done", "what was decided or done"),
  marking("skip", "skipped", "why it is passed over"),
  command({
    name: "agenda drop",
    summary: "Give up the current agenda",
    flags: { reason: { value: "TEXT", help: "why it no longer applies (required)" }, ...SESSION },
    example: 'agenda drop --reason "The user changed the subject"',
    exits,
    run: async (call) => (await replies()).dropReply(call, call.flags),
  }),
];

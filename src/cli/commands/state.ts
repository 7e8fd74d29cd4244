import { type Command, command } from "../../command.ts";
import { asCount, asTime } from "../values.ts";

const replies = () => import("../replies/state.ts");

const itemCommand = (verb: "done" | "retry" | "drop", summary: string): Command =>
  command({
    name: `items ${verb}`,
    summary,
    args: ["KEY..."],
    example: `items ${verb} chat:general:1042`,
    exits: "0 done · 1 no such item",
    run: async (call) => (await replies()).changeItems(await call.repo(), verb, call.args),
  });

export const stateCommands = [
  command({
    name: "lock status",
    summary: "Show who holds the cycle lock",
    example: "lock status",
    run: async (call) => (await replies()).lockStatus(await call.botOrLastGood()),
  }),
  command({
    name: "lock release",
    summary: "Release the cycle lock without ending the cycle",
    flags: { abandon: { help: "release it even though another live session holds it" } },
    example: "lock release --abandon",
    exits: "0 done · 1 another live session holds it",
    run: async (call) => (await replies()).lockRelease(await call.botOrLastGood(), call.flags.abandon === true),
  }),
  command({
    name: "items list",
    summary: "List open and parked items",
    example: "items list",
    run: async (call) => (await replies()).listItems(await call.repo()),
  }),
  itemCommand("done", "Close items now, so that a failed turn does not bring them back"),
  itemCommand("retry", "Have the next cycle show items again, parked ones too"),
  itemCommand("drop", "Discard items without acting on them"),
  command({
    name: "outage record",
    summary: "Record an outage: failed-turn, refused, plan-limit, session-ended or stopped",
    args: ["KIND"],
    flags: {
      note: { value: "TEXT", help: "what happened" },
      started: { value: "ISO", help: "when it began (default: now)" },
      ended: { value: "ISO", help: "when it ended (default: it is still open)" },
    },
    example: 'outage record plan-limit --note "weekly limit"',
    async run({ args, flags, ...call }) {
      const repo = await call.repo();
      const started = flags.started === undefined ? repo.now() : asTime("--started", flags.started);
      const ended = flags.ended === undefined ? null : asTime("--ended", flags.ended);
      return (await replies()).outageRecord(repo, { kind: args[0] ?? "", started, ended, note: flags.note ?? "" });
    },
  }),
  command({
    name: "outage end",
    summary: "End the open outage",
    example: "outage end",
    exits: "0 done · 1 none is open",
    run: async (call) => (await replies()).outageEnd(await call.repo()),
  }),
  command({
    name: "outage list",
    summary: "List outages, oldest first",
    example: "outage list",
    run: async (call) => (await replies()).outageList(await call.botOrLastGood()),
  }),
  command({
    name: "log tail",
    summary: "Print the last lines of the cycle log",
    flags: { n: { short: "n", value: "N", help: "how many (default: 10)" } },
    example: "log tail --n 3",
    run: async (call) => (await replies()).logTail(await call.repo(), asCount("--n", call.flags.n ?? "10")),
  }),
];

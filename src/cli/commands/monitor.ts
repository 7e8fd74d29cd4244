import { command } from "../../command.ts";

const replies = () => import("../replies/monitor.ts");

export const monitorCommands = [
  command({
    name: "emit",
    summary: "Put an item, or NDJSON items from stdin, in the inbox and wake the loop",
    flags: {
      key: { value: "KEY", help: "what makes the item new; a key that was seen before is dropped" },
      text: { value: "TEXT", help: "what the agent reads" },
      "no-wake": { help: "leave it for the next cycle" },
    },
    example: 'emit --key build:1042 --text "Build 1042 failed."',
    run: async ({ flags, ...call }) =>
      (await replies()).emitReply(await call.botOrLastGood(), flags, !flags["no-wake"]),
  }),
  command({
    name: "monitor list",
    summary: "List the bundled monitors, and the bot's own",
    example: "monitor list",
    run: async (call) => (await replies()).listMonitors(await call.repo()),
  }),
  command({
    name: "monitor add",
    summary: "Add a bundled monitor; a probe may be given its period, as NAME@5m",
    args: ["NAME"],
    example: "monitor add disk@15m",
    exits: "0 done · 1 a script of yours has that name",
    run: async (call) => (await replies()).addReply(await call.repo(), call.args[0] ?? ""),
  }),
  command({
    name: "monitor remove",
    summary: "Remove a bundled monitor",
    args: ["NAME"],
    example: "monitor remove disk",
    exits: "0 done · 1 it was not added, or was edited",
    run: async (call) => (await replies()).removeReply(await call.repo(), call.args[0] ?? ""),
  }),
  command({
    name: "monitor run",
    summary: "Run a bundled monitor in the foreground, as its script does",
    args: ["NAME"],
    example: "monitor run disk",
    exits: "0 it did its job · 1 it could not",
    run: async (call) => (await replies()).runReply(await call.botOrLastGood(), call.args[0] ?? ""),
  }),
];

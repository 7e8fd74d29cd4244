import { type Command, command } from "../../command.ts";
import { Fault } from "../../system/fault.ts";

export const statusCommands: Command[] = [
  command({
    name: "status",
    summary: "Say whether the bot is healthy, and why not",
    flags: {
      all: { help: "every bot installed for this user" },
      prometheus: { help: "print metrics for node_exporter's textfile collector" },
    },
    example: "status --all",
    exits: "0 healthy or paused, or metrics printed · 1 not healthy, or cannot tell · 2 bad usage, or no bot here",
    async run(call) {
      const { all = false, prometheus = false } = call.flags;
      if (prometheus && call.json) throw new Fault("unusable", "--prometheus and --json are two formats. Give one.");
      return (await import("../replies/status.ts")).statusReply(call, { all, prometheus });
    },
  }),
];

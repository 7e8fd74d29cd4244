import { Fault } from "../../system/fault.ts";
import { command, DRY_RUN } from "../command.ts";

const UNIT = { unit: { help: "passed by the command's own systemd unit" } };

export const livenessCommands = [
  command({
    name: "watchdog",
    summary: "Tell the operator, once, when the loop has stopped",
    flags: { ...DRY_RUN, ...UNIT },
    example: "watchdog --dry-run",
    exits: "0 nothing to tell, or told · 1 a message has reached nobody yet",
    run: async (call) => (await import("../replies/watchdog.ts")).watchdogReply(await call.botOrLastGood()),
  }),
  command({
    name: "nudge",
    summary: "Prompt the agent when the loop is quiet and the agent is idle",
    flags: {
      now: { help: "do not wait for the loop to be quiet" },
      reason: { value: "TEXT", help: "with --now: why, for the next check's log line" },
      ...DRY_RUN,
      ...UNIT,
    },
    example: 'nudge --now --reason "the build failed"',
    exits: "0 prompted, or declined · 1 the agent cannot be reached",
    async run({ flags, ...call }) {
      if (flags.reason !== undefined && !flags.now) throw new Fault("unusable", "--reason goes with --now. Add it.");
      const wake = flags.now ? (flags.reason ?? "") : undefined;
      return (await import("../replies/nudge.ts")).nudgeReply(await call.botOrLastGood(), wake);
    },
  }),
];

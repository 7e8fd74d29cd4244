import { command, DRY_RUN } from "../../command.ts";
import { Fault } from "../../system/fault.ts";
import { asSpan } from "../values.ts";

const UNIT = { unit: { help: "passed by the command's own systemd unit, which then arms its next deadline" } };

const watchdog = () => import("../replies/watchdog.ts");
const nudge = () => import("../replies/nudge.ts");
const attach = () => import("../replies/attach.ts");
const operator = () => import("../replies/steering.ts");

export const livenessCommands = [
  command({
    name: "watchdog",
    summary: "Tell the operator, once, of a stopped loop or any other incident",
    flags: { ...DRY_RUN, ...UNIT },
    example: "watchdog --dry-run",
    exits: "0 nothing to tell, or told · 1 a message has reached nobody yet",
    run: async (call) => (await watchdog()).watchdogReply(await call.botOrLastGood(), call.flags.unit === true),
  }),
  command({
    name: "nudge",
    summary: "Prompt the agent when the loop is quiet and the agent is idle",
    flags: {
      now: { help: "wake the loop although it is not quiet; a wake that must wait is kept" },
      reason: { value: "TEXT", help: "with --now: why, for the next check's log line" },
      ...DRY_RUN,
      ...UNIT,
    },
    example: 'nudge --now --reason "the build failed"',
    exits: "0 prompted, declined or kept · 1 the agent cannot be reached (never with --now)",
    async run({ flags, ...call }) {
      if (flags.reason !== undefined && !flags.now) throw new Fault("unusable", "--reason goes with --now. Add it.");
      const [replies, bot] = [await nudge(), await call.botOrLastGood()];
      return flags.now ? replies.wakeReply(bot, flags.reason ?? "") : replies.nudgeReply(bot, flags.unit === true);
    },
  }),
  command({
    name: "start",
    summary: "Start the agent if it is gone, resuming the loop's session, and prompt it",
    flags: {
      client: {
        value: "CLIENT",
        choices: ["claude", "codex"],
        help: "default: runtime.client, else the loop's last, else claude",
      },
      "no-attach": { help: "on a terminal, do not go on to the agent" },
    },
    example: "start",
    exits: "0 it runs · 1 it could not be started",
    async run({ flags, json, ...call }) {
      const bot = await call.botOrLastGood();
      const reply = await (await operator()).startReply(bot, flags.client);
      return json || flags["no-attach"] ? reply : (await attach()).thenAttached(bot, reply);
    },
  }),
  command({
    name: "attach",
    summary: "Show the agent in this terminal, to watch it or to answer it",
    example: "attach",
    exits: "0 you have left it · 1 it is not running",
    run: async (call) => (await attach()).attachReply(await call.botOrLastGood(), call.json),
  }),
  command({
    name: "pause",
    summary: "Stop cycles, nudges, restarts and alerts for a while",
    flags: {
      for: { value: "SPAN", help: "how long (default: until resume)" },
      reason: { value: "TEXT", help: "shown to the agent and in status" },
    },
    example: 'pause --for 2h --reason "moving the database"',
    async run({ flags, ...call }) {
      const span = flags.for === undefined ? undefined : asSpan("--for", flags.for);
      return (await operator()).pauseReply(await call.botOrLastGood(), span, flags.reason ?? "");
    },
  }),
  command({
    name: "resume",
    summary: "End a pause",
    example: "resume",
    run: async (call) => (await operator()).resumeReply(await call.botOrLastGood()),
  }),
  command({
    name: "escalate",
    summary: "Send the operator a message, given as TEXT or on stdin",
    args: ["[TEXT...]"],
    flags: { key: { value: "KEY", help: "send a message with this key once an hour at most" } },
    example: 'escalate --key vpn "The VPN certificate expires tomorrow."',
    exits: "0 told, or a repeat · 1 not told yet; it is kept and retried",
    run: async (call) => (await operator()).escalateReply(await call.botOrLastGood(), call.args, call.flags.key),
  }),
  command({
    name: "send",
    summary: "Offer an escalation script the messages that are due",
    args: ["SCRIPT"],
    example: "send 10-slack",
    internal: true,
    run: async (call) => (await watchdog()).sendReply(await call.botOrLastGood(), call.args[0] ?? ""),
  }),
  command({
    name: "await-wake",
    summary: "Wait until a kept wake can be delivered",
    example: "await-wake",
    internal: true,
    run: async (call) => (await nudge()).awaitWakeReply(await call.botOrLastGood()),
  }),
];

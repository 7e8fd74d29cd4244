import { CHANNELS } from "../../alerts/channels/services.ts";
import { command, DRY_RUN } from "../../command.ts";

const replies = () => import("../replies/channel.ts");

export const channelCommands = [
  command({
    name: "channel add",
    summary: "Add a script that sends alerts to a chat service or a webhook",
    args: [CHANNELS.join("|")],
    flags: DRY_RUN,
    example: "channel add slack",
    exits: "0 added, or already there · 1 another file has its name",
    run: async (call) => (await replies()).addReply(call),
  }),
  command({
    name: "channel send",
    summary: "Send the message on stdin, with the variables of an escalation script",
    args: [CHANNELS.join("|")],
    example: "channel send slack",
    exits: "0 sent · 75 failed for now · 78 failed for good",
    internal: true,
    run: async (call) => (await replies()).sendReply(call),
  }),
];

import { refuseInAgentSession } from "../../agent/refuse-in-session.ts";
import { command } from "../../command.ts";
import { type Received, receive } from "../../operator/chat/receive.ts";
import { CHANNEL_NAME } from "../../settings/names.ts";
import { Fault } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { readInput } from "../input.ts";
import { asTime } from "../values.ts";

export const commands = [
  command({
    name: "chat receive",
    summary: "Take a chat message on stdin, run or store it, and print the answer",
    flags: {
      channel: { value: "NAME", help: "where it was written, as in chat.operators (required)" },
      from: { value: "ID", help: "the sender's id there (required)" },
      id: { value: "ID", help: "the message's id, so that a repeat is not acted on" },
      at: { value: "TIME", help: "when it was sent, so that an old command is not run" },
      conversation: { value: "ID", help: "the conversation that a reply belongs in" },
      thread: { value: "ID", help: "the thread that a reply belongs in" },
    },
    example: "chat receive --channel sms --from +15550100 --id 1042",
    exits: "0 it was an operator's, and is dealt with · 1 it was ignored, or this is an agent's session",
    async run({ flags: { channel, from, id, at, conversation, thread }, ...call }) {
      if (!channel || !from) throw new Fault("unusable", "Give both --channel NAME and --from ID.");
      if (!CHANNEL_NAME.test(channel)) {
        throw new Fault("unusable", `--channel cannot be "${oneLine(channel)}". Use letters, digits, - and _.`);
      }
      const sent = at === undefined ? undefined : asTime("--at", at);
      const bot = await call.botOrLastGood();
      refuseInAgentSession(bot, "chat receive");
      const text = (await readInput(1 << 20)).trimEnd();
      // A script's unset variable would otherwise give every message the same id.
      const received = await receive(bot, { channel, from, text, id: id || undefined, at: sent, conversation, thread });
      const { outcome, answer = null, command: name = null, key = null } = received;
      if (outcome === "empty") throw new Fault("unusable", "The message is empty. Give its text on stdin.");
      if (outcome === "too-long") throw new Fault("unusable", answer ?? "");
      const notes: Partial<Record<Received["outcome"], string>> = {
        ignored: `Ignored: ${oneLine(`${channel}:${from}`)} is not in chat.operators.`,
        repeated: "This message was received before, and is not acted on again.",
      };
      const note = notes[outcome];
      return {
        text: answer ?? "",
        json: { outcome, answer, command: name, key },
        warnings: note ? [note] : [],
        exit: outcome === "ignored" ? "refused" : "done",
      };
    },
  }),
];

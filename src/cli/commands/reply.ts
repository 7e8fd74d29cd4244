import { MOST_PARTS, replyParts, sendReply } from "../../alerts/replies.ts";
import { command } from "../../command.ts";
import { addressOfItem } from "../../state/chat.ts";
import { Fault } from "../../system/fault.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { messageIn, sendingResult } from "./escalate.ts";

export const commands = [
  command({
    name: "reply",
    summary: "Answer a message from chat where it was written, with TEXT or stdin",
    args: ["KEY", "[TEXT...]"],
    example: 'reply chat:slack:5f0c2a91be "The deploy is done."',
    exits: "0 sent · 1 not sent yet; it is kept and retried",
    async run({ args: [key = "", ...words], ...call }) {
      const bot = await call.botOrLastGood();
      const to = addressOfItem(bot, key);
      if (!to) {
        const otherwise = `To write to the operator anyway, run: ${commandLine(bot, "escalate TEXT")}`;
        throw new Fault("unusable", `No message from chat has the key "${oneLine(key, 80)}". ${otherwise}`);
      }
      const text = await messageIn(words);
      if (replyParts(bot, text, MOST_PARTS + 1).length > MOST_PARTS) {
        throw new Fault(
          "unusable",
          `Nothing was sent: this takes more than ${MOST_PARTS} messages in chat. Shorten it.`,
        );
      }
      return sendingResult(await sendReply(bot, to, text));
    },
  }),
];

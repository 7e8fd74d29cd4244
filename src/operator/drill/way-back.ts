import type { Bot } from "../../state/bot/open.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { pollUntil } from "../../system/poll.ts";
import { oneLine } from "../../system/text.ts";
import { duration } from "../../system/time.ts";
import { type Answer, no, yes } from "../../system/verdict.ts";
import { sendersOf } from "../chat/challenge.ts";

/** The channels on which the bot has an operator. */
export function twoWayChannels({ settings }: Bot): string[] {
  return [...new Set(settings.chat.operators.map((operator) => operator.replace(/:.*/, "")))];
}

/** Waits for an operator to send `text` on each channel. It reads no service itself: the monitor is what is tested. */
export async function awaitReplies(bot: Bot, text: string, limit: number): Promise<Answer[]> {
  const answers = () => {
    const senders = sendersOf(bot, text);
    return twoWayChannels(bot).map((channel) => {
      const ids = senders.filter((each) => each.channel === channel).map(({ from }) => `${channel}:${from}`);
      const operator = ids.find((id) => bot.settings.chat.operators.includes(id));
      if (operator) return yes(`${operator} sent the code back`);
      if (ids[0] === undefined) {
        return no(`the code did not come back on ${channel} within ${duration(limit)}`, commandLine(bot, "doctor"));
      }
      const fix = "If that is you, add it to chat.operators and commit.";
      return no(`the code came back only from ${oneLine(ids[0], 80)}, who is not an operator`, fix);
    });
  };
  return await pollUntil(answers, (all) => all.every(({ verdict }) => verdict === "yes"), limit);
}

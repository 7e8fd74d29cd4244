import { type Escalated, escalate } from "../../alerts/escalate.ts";
import { command, type Reply } from "../../command.ts";
import { Fault } from "../../system/fault.ts";
import { readInput } from "../input.ts";
import { attemptLine, NOT_TOLD } from "./send.ts";

export const commands = [
  command({
    name: "escalate",
    summary: "Send the operator a message, given as TEXT or on stdin",
    args: ["[TEXT...]"],
    flags: { key: { value: "KEY", help: "send a message with this key once an hour at most" } },
    example: 'escalate --key vpn "The VPN certificate expires tomorrow."',
    exits: "0 told, or a repeat · 1 not told yet; it is kept and retried",
    async run({ args: words, flags: { key }, ...call }) {
      const bot = await call.botOrLastGood();
      return sendingResult(await escalate(bot, await messageIn(words), key));
    },
  }),
];

export async function messageIn(words: string[]): Promise<string> {
  const text = words.length > 0 ? words.join(" ") : await readInput(1 << 20);
  if (text.trim()) return text;
  throw new Fault("unusable", "There is nothing to send. Give the message as an argument, or on stdin.");
}

export function sendingResult({ outcome, incident, attempts }: Escalated): Reply {
  const lines = attempts.map(attemptLine);
  if (outcome === "repeat") lines.push("not sent · this key was used within the hour");
  if (outcome === "waiting") lines.push(attempts.length > 0 ? "the message is kept" : `${NOT_TOLD}; it is kept`);
  return {
    text: lines.join("\n") || "told",
    json: { outcome, incident },
    exit: outcome === "waiting" ? "refused" : "done",
  };
}

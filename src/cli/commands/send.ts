import { sendDue } from "../../alerts/deliver.ts";
import type { Attempt } from "../../alerts/outbox.ts";
import { command } from "../../command.ts";
import { oneLine } from "../../system/text.ts";

export const commands = [
  command({
    name: "send",
    summary: "Offer an escalation script the messages that are due",
    args: ["SCRIPT"],
    example: "send 10-slack",
    internal: true,
    async run(call) {
      const attempts = await sendDue(await call.botOrLastGood(), call.args[0] ?? "");
      return { text: attempts.map(attemptLine).join("\n"), json: attempts.length };
    },
  }),
];

export const NOT_TOLD = "not told · no script in opsbot.d/escalate.d/ has taken the message";

export function attemptLine({ message, script, failure }: Attempt): string {
  if (!failure) return `told · ${oneLine(script)} · ${message.event}`;
  return `not told · ${oneLine(script)} · ${failure.error}${failure.permanent ? " (permanent: the channel needs mending)" : ""}`;
}

import { command } from "../../command.ts";
import type { Interrupted } from "../../liveness/nudge/interrupt.ts";
import { interruptAgent } from "../../operator/controls/steer.ts";

export const commands = [
  command({
    name: "interrupt",
    summary: "End the running turn with Esc; its items come back in the next cycle",
    example: "interrupt",
    exits: "0 no turn runs now · 1 one may still run",
    async run(call) {
      const interrupted = await interruptAgent(await call.botOrLastGood());
      return { text: interruptedText(interrupted), json: interrupted };
    },
  }),
];

export function interruptedText({ outcome, agent }: Interrupted): string {
  return `${outcome === "interrupted" ? "interrupted" : "no turn was running"} · ${agent.detail}`;
}

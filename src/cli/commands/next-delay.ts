import { command } from "../../command.ts";
import { nextDelay } from "../../liveness/next-check.ts";

export const commands = [
  command({
    name: "next-delay",
    summary: "Print the seconds until the next cycle, and why",
    example: "next-delay",
    async run(call) {
      const next = nextDelay(await call.bot());
      return { text: `${next.seconds} ${next.reason}`, json: next };
    },
  }),
];

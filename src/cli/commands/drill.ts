import { command } from "../../command.ts";
import { drill } from "../../operator/drill/index.ts";
import { duration } from "../../system/time.ts";
import { print } from "../output.ts";
import { asSpan } from "../values.ts";
import { checkLines } from "./doctor.ts";

export const commands = [
  command({
    name: "drill",
    summary: "Send a test alarm from inside a unit, and ask the runtime for the agent",
    flags: {
      agent: { help: "also send one harmless item through the agent, and pass only once a cycle has closed it" },
      within: { value: "SPAN", help: "how long the agent has for that (default: 5m); implies --agent" },
      "reply-within": { value: "SPAN", help: "with two-way chat, how long you have to send a code back (default: 3m)" },
      "one-way": { help: "do not wait for a code to come back" },
    },
    example: "drill --agent",
    exits: "0 passed · 1 failed, or the units are not installed",
    async run(call) {
      const { agent, within } = call.flags;
      const limit = agent || within !== undefined ? asSpan("--within", within ?? "5m") : undefined;
      const replyLimit = asSpan("--reply-within", call.flags["reply-within"] ?? "3m");
      const waiting = (channels: string[]) =>
        print(`Do as the test message says, on ${channels.join(" and ")}, within ${duration(replyLimit)}…`, 2);
      const wayBack = call.flags["one-way"] ? undefined : { limit: replyLimit, waiting };
      const { passed, checks } = await drill(await call.botOrLastGood(), { agentLimit: limit, wayBack });
      const closing = passed ? "The drill passed. See that the test message reached you." : "The drill failed.";
      return {
        text: [...checkLines(checks), closing].join("\n"),
        json: { passed, checks },
        exit: passed ? "done" : "refused",
      };
    },
  }),
];

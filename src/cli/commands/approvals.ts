import { userInfo } from "node:os";
import { answerApproval, type OperatorAnswer } from "../../agent/approvals/answer.ts";
import { refuseInAgentSession } from "../../agent/refuse-in-session.ts";
import { type Call, command, type Reply } from "../../command.ts";
import { waitingApprovals } from "../../state/approvals.ts";
import { oneLine } from "../../system/text.ts";
import { duration, stamp } from "../../system/time.ts";

const exits = "0 answered · 1 no request waits under that code, or the answer does not fit it";

export const commands = [
  command({
    name: "approvals list",
    summary: "Show what the agent waits to be allowed",
    example: "approvals list",
    async run(call) {
      const bot = await call.botOrLastGood();
      refuseInAgentSession(bot, "approvals");
      const waiting = waitingApprovals(bot);
      const blocks = waiting.map(({ code, tool, items, expires, request }) => {
        const head = [
          code,
          tool,
          `${duration(expires - bot.now())} left`,
          ...items.map((key) => `item ${oneLine(key)}`),
        ];
        return `${head.join(" · ")}\n${request.replace(/^/gm, "  ")}`;
      });
      const json = waiting.map(({ code, tool, request, items, at, expires, notShown }) => ({
        code,
        tool,
        request,
        items,
        asked: stamp(at),
        expires: stamp(expires),
        notShownInChat: notShown ?? null,
      }));
      return { text: blocks.join("\n\n") || "no request waits", json };
    },
  }),
  command({
    name: "approvals allow",
    summary: "Allow a request once, or answer the agent's question",
    args: ["CODE", "[CHOICE...]"],
    example: "approvals allow K7M2X",
    exits,
    run: (call) => answer(call, "allow"),
  }),
  command({
    name: "approvals deny",
    summary: "Deny a request, and tell the agent why",
    args: ["CODE", "[WHY...]"],
    example: "approvals deny K7M2X use the staging host",
    exits,
    run: (call) => answer(call, "deny"),
  }),
];

async function answer(call: Pick<Call, "args" | "botOrLastGood">, verdict: OperatorAnswer["verdict"]): Promise<Reply> {
  const [code = "", ...words] = call.args;
  const bot = await call.botOrLastGood();
  refuseInAgentSession(bot, "approvals");
  const by = `${userInfo().username} at a terminal`;
  const text = await answerApproval(bot, { code, verdict, words: words.join(" "), by, via: "terminal" });
  return { text, json: { code: code.toUpperCase(), verdict } };
}

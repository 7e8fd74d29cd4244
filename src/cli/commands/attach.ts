import { isatty } from "node:tty";
import { command, type Reply } from "../../command.ts";
import { visit } from "../../liveness/nudge/visit.ts";
import { runningAgent } from "../../operator/agent.ts";
import { RUNTIMES, runtimeFor } from "../../runtime/index.ts";
import type { Bot } from "../../state/bot/open.ts";
import { Fault } from "../../system/fault.ts";
import { commandLine } from "../../system/launcher/command-line.ts";

export const commands = [
  command({
    name: "attach",
    summary: "Show the agent in this terminal, to watch it or to answer it",
    example: "attach",
    exits: "0 you have left it · 1 it is not running",
    async run(call) {
      const bot = await call.botOrLastGood();
      const agent = await runningAgent(bot);
      const { program, args, variables } = (await runtimeFor(bot)).attachment();
      if (call.json) return { text: "", json: { agent, command: [program, ...args], variables } };
      if (!onTerminal()) throw new Fault("unusable", "attach needs a terminal. Over ssh, use ssh -t.");
      return { text: howToLeave(bot), json: {}, afterwards: () => visit(bot, agent) };
    },
  }),
];

/** The reply of `start`, which on a terminal goes on to the agent. */
export async function thenAttached(bot: Bot, reply: Reply): Promise<Reply> {
  const agent = await (await runtimeFor(bot)).look();
  const waits = agent.state === "dialog";
  // A bot that names no client may have a script from before `attach`, which must not be held up for nothing.
  if (!waits && !bot.settings.runtime.client) return reply;
  if (onTerminal()) return { ...reply, text: `${reply.text}\n${howToLeave(bot)}`, afterwards: () => visit(bot, agent) };
  return waits
    ? { ...reply, warnings: [`The agent waits for your answer. Run: ${commandLine(bot, "attach")}`] }
    : reply;
}

function onTerminal(): boolean {
  return isatty(0) && isatty(1);
}

function howToLeave(bot: Bot): string {
  return `To leave the agent running and come back here: ${RUNTIMES[bot.settings.runtime.adapter].leaveKeys}`;
}

import { hostname } from "node:os";
import * as z from "zod/mini";
import { send } from "../../alerts/deliver.ts";
import { keepChannels } from "../../alerts/kept-channels.ts";
import { headline } from "../../alerts/messages.ts";
import { awayFromHome } from "../../scripts/away.ts";
import { scriptsAt } from "../../scripts/find.ts";
import type { Bot } from "../../state/bot/open.ts";
import { awaitedDrill } from "../chat/challenge.ts";
import { agentAnswer, askRuntime } from "../doctor/runtime.ts";

const answer = z.object({
  verdict: z.enum(["yes", "no", "could-not-tell"]),
  detail: z.string(),
  fix: z.optional(z.string()),
});

export const trialSchema = z.object({
  sent: z.array(z.object({ script: z.string(), error: z.optional(z.string()) })),
  runtime: answer,
  agent: answer,
});

export type Trial = z.output<typeof trialSchema>;

/** The part of a drill that runs inside the unit. It bypasses the outbox, so that no test is ever sent again. */
export async function trial(bot: Bot): Promise<Trial> {
  const asked = await askRuntime({ ...bot, readOnly: true });
  const awaited = awaitedDrill(bot);
  const text = [
    headline({ settings: bot.settings, host: hostname() }, "TEST, this is a drill"),
    awaited
      ? `Next: To prove the way back, reply on ${awaited.channels.join(" and ")} with: ${awaited.text}`
      : "Next: Nothing. A real alert would reach you this way.",
  ].join("\n");
  const channels = awayFromHome(bot) ? keepChannels(bot) : scriptsAt(bot.root, "escalate");
  const sending = channels.map(async (script) => {
    const failure = await send(bot, script, { event: "test", incident: "drill", cause: "drill", text });
    return { script: script.name, error: failure?.error };
  });
  return { sent: await Promise.all(sending), runtime: asked.runtime, agent: agentAnswer(bot, asked) };
}

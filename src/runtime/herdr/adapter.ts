import type { Bot } from "../../state/bot/open.ts";
import { codeOf, messageOf } from "../../system/fault.ts";
import type { AgentView, Deadlines, Prompted, Runtime } from "../runtime.ts";
import { start } from "../start.ts";
import { controlCharacterFault, viewOfError } from "../views.ts";
import { promptAgent } from "./api.ts";
import { look } from "./look.ts";
import { herdrStarter } from "./starter.ts";
import { stop } from "./stop.ts";

export function herdrRuntime(bot: Bot, deadlines: Deadlines): Runtime {
  return {
    look: async () => (await look(bot, deadlines.look)).view,
    prompt: (text) => prompt(bot, text, deadlines),
    start: (launch) => start(bot, launch, herdrStarter(bot, deadlines), deadlines),
    stop: () => stop(bot, deadlines),
  };
}

async function prompt(bot: Bot, text: string, deadlines: Deadlines): Promise<Prompted> {
  const fault = controlCharacterFault(text);
  if (fault) return { outcome: "refused", agent: fault };
  const { view, ready } = await look(bot, deadlines.look);
  if (!ready) return { outcome: "refused", agent: view };

  const name = bot.settings.runtime.agent;
  let cause: string;
  try {
    const server = { socket: ready.socket, deadline: AbortSignal.timeout(deadlines.turn) };
    // herdr's own limit is the shorter, so that its answer, which says more, arrives before ours runs out.
    const after = await promptAgent(server, ready.target, text, Math.round(deadlines.turn * 0.8));
    if (after.agent_status === "working" || after.agent_status === "blocked") return { outcome: "started" };
    cause = "herdr answered before the agent stirred";
  } catch (error) {
    const agent = refusalOf(error, name);
    if (agent) return { outcome: "refused", agent };
    cause = messageOf(error);
  }

  // A lost reply is not a lost prompt. Look, and never send again.
  const { view: now } = await look(bot, deadlines.look);
  if (now.state === "working") return { outcome: "started" };
  return { outcome: "unconfirmed", detail: `no turn was seen to begin (${cause}), and now ${now.detail}` };
}

/** The failures after which it is certain that nothing was typed. */
function refusalOf(error: unknown, name: string): AgentView | undefined {
  switch (codeOf(error)) {
    case "agent_blocked":
      return { state: "dialog", detail: `agent "${name}" has just opened a dialog` };
    case "agent_not_ready":
      return { state: "unknown", detail: `agent "${name}" is starting, or no longer in its pane's foreground` };
    case "agent_not_found":
      return { state: "launching", detail: `agent "${name}" is waiting for herdr to resume it, or has just left` };
    case "down":
    case "not_connected":
    case "invalid_request":
    case "empty_agent_prompt":
    case "agent_target_ambiguous":
      return viewOfError(error);
    default:
      return undefined;
  }
}

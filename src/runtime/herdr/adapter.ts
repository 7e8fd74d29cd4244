import type { Bot } from "../../state/bot/open.ts";
import { codeOf, messageOf } from "../../system/fault.ts";
import { escapeWith } from "../escape.ts";
import { lastPane } from "../last-pane.ts";
import type { AgentView, Prompted, Runtime, Shown, TimeLimits } from "../runtime.ts";
import { start } from "../start.ts";
import { controlCharacterFault, isAtLimitMenu, isWorking, viewOfError } from "../views.ts";
import { captureScreen, pressKey, promptAgent } from "./api.ts";
import { look } from "./look.ts";
import { socketPath } from "./socket-path.ts";
import { herdrStarter } from "./starter.ts";
import { stop } from "./stop.ts";

export function herdrRuntime(bot: Bot, limits: TimeLimits): Runtime {
  return {
    look: async () => (await look(bot, limits.look)).view,
    screen: () => screen(bot, limits),
    prompt: (text) => prompt(bot, text, limits),
    interrupt: () => escapeIf(isWorking, bot, limits),
    closeLimitMenu: () => escapeIf(isAtLimitMenu, bot, limits),
    refuseDialog: () => escapeIf(({ state }) => state === "dialog", bot, limits),
    start: (launch) => start(bot, launch, herdrStarter(bot, limits), limits),
    stop: () => stop(bot, limits),
    attachment() {
      const socket = socketPath(bot);
      const args = ["agent", "attach", lastPane(bot, socket)?.pane ?? bot.settings.runtime.agent];
      return { program: "herdr", args, variables: { HERDR_SOCKET_PATH: socket } };
    },
  };
}

async function screen(bot: Bot, limits: TimeLimits): Promise<Shown> {
  const { view, agent } = await look(bot, limits.look);
  if (!agent) return { agent: view };
  try {
    const server = { socket: socketPath(bot), deadline: AbortSignal.timeout(limits.look) };
    return { agent: view, capture: await captureScreen(server, agent.name ?? agent.pane_id) };
  } catch (error) {
    return { agent: viewOfError(error) };
  }
}

async function prompt(bot: Bot, text: string, limits: TimeLimits): Promise<Prompted> {
  const fault = controlCharacterFault(text);
  if (fault) return { outcome: "refused", agent: fault };
  const { view, ready } = await look(bot, limits.look);
  if (!ready) return { outcome: "refused", agent: view };

  const name = bot.settings.runtime.agent;
  let cause: string;
  try {
    const server = { socket: ready.socket, deadline: AbortSignal.timeout(limits.turn) };
    // herdr's own limit is the shorter, so that its answer, which says more, arrives before ours runs out.
    const after = await promptAgent(server, ready.target, text, Math.round(limits.turn * 0.8));
    if (after.agent_status === "working" || after.agent_status === "blocked") return { outcome: "started" };
    cause = "herdr answered before the agent stirred";
  } catch (error) {
    const agent = refusalOf(error, name);
    if (agent) return { outcome: "refused", agent };
    cause = messageOf(error);
  }

  // The prompt may have been typed though the reply was lost, so it is not sent again.
  const { view: now } = await look(bot, limits.look);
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

/** Presses Esc once if the agent is as `applies` says, and waits for that to change. */
async function escapeIf(applies: (view: AgentView) => boolean, bot: Bot, limits: TimeLimits): Promise<AgentView> {
  const { view, agent } = await look(bot, limits.look);
  if (!applies(view) || !agent) return view;
  const server = () => ({ socket: socketPath(bot), deadline: AbortSignal.timeout(limits.turn) });
  const target = agent.name ?? agent.pane_id;
  const keyboard = {
    look: async () => (await look(bot, limits.look)).view,
    escape: () => pressKey(server(), target, "esc"),
    deleteRow: () => pressKey(server(), target, "ctrl+u"),
  };
  return escapeWith(keyboard, applies, limits.turn / 2);
}

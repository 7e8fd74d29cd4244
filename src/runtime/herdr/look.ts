import { holdsOnly, readScreen } from "../../clients/screen.ts";
import type { Bot } from "../../state/bot/open.ts";
import { loopSession } from "../../state/sessions.ts";
import { codeOf } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { lastPane, rememberPane } from "../last-pane.ts";
import type { AgentView } from "../runtime.ts";
import { DOING, HOLDING_PROMPT, viewOfError, withLimitShown } from "../views.ts";
import { type Agent, captureScreen, getAgent, listAgents, requireVersion } from "./api.ts";
import type { Server } from "./call.ts";
import { identify } from "./identify.ts";
import { socketPath } from "./socket-path.ts";

export interface Look {
  view: AgentView;
  /** Present once herdr has shown which agent is the bot's. */
  agent?: Agent;
  /** Present only when the agent is idle. */
  ready?: { socket: string; target: string };
}

/** Finds the agent and tells its state, within `limit` in all. It never throws. */
export async function look(bot: Bot, limit: number): Promise<Look> {
  try {
    const server = { socket: socketPath(bot), deadline: AbortSignal.timeout(limit) };
    await requireVersion(server);
    const agent = await locate(bot, server);
    if ("state" in agent) return { view: agent };

    // A name follows the agent, whereas its pane may have a new occupant by the next call.
    const target = agent.name ?? agent.pane_id;
    const { prompt } = bot.settings.loop;
    const { state, doing = DOING[state], onlyPrompt, capture = "" } = await examine(server, agent, target, prompt);
    const onlyBackground =
      agent.agent_status === "working" &&
      loopSession(bot)?.turn?.state === "background" &&
      (await examine(server, { ...agent, agent_status: "idle" }, target, prompt)).state === "idle";
    const who = `agent "${agent.name ?? bot.settings.runtime.agent}"${agent.name ? "" : ", which has lost its name,"}`;
    const view = {
      state,
      detail: `${who} ${doing} in pane ${oneLine(agent.pane_id, 40)}`,
      ...(onlyBackground && { onlyBackground }),
      ...(onlyPrompt && { onlyPrompt }),
    };
    const ready = state === "idle" || onlyBackground ? { socket: server.socket, target } : undefined;
    return { view: withLimitShown(view, capture), agent, ready };
  } catch (error) {
    return { view: viewOfError(error) };
  }
}

async function locate(bot: Bot, server: Server): Promise<Agent | AgentView> {
  const name = bot.settings.runtime.agent;
  const found =
    (await getAgent(server, name)) ??
    identify(await listAgents(server), { name, root: bot.root, last: lastPane(bot, server.socket) });
  if ("state" in found) return found;
  rememberPane(bot, {
    server: server.socket,
    agent: found.name ?? name,
    pane: found.pane_id,
    terminal: found.terminal_id,
  });
  return found;
}

async function examine(
  server: Server,
  { agent_status: status, launch_pending: launching }: Agent,
  target: string,
  prompt: string,
): Promise<{ state: keyof typeof DOING; doing?: string; onlyPrompt?: boolean; capture?: string }> {
  if (status === "blocked") return { state: "dialog", capture: await captureScreen(server, target).catch(() => "") };
  if (launching) return { state: "launching" };
  if (status === "working") return { state: "working" };
  if (status !== "idle" && status !== "done") {
    return { state: "unknown", doing: `has herdr's status "${oneLine(status, 40)}"` };
  }
  // herdr also says idle when none of its rules fits the screen, and it knows nothing of drafts.
  try {
    const capture = await captureScreen(server, target);
    if (holdsOnly(capture, prompt)) return { state: "draft", doing: HOLDING_PROMPT, onlyPrompt: true };
    const screen = readScreen(capture);
    return { state: screen === "empty" ? "idle" : screen, capture };
  } catch (error) {
    if (codeOf(error) === "agent_not_idle") return { state: "working" };
    if (codeOf(error) === "agent_not_found") return { state: "unknown", doing: "has no screen to read" };
    throw error;
  }
}

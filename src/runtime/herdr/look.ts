import { type ClientProcess, clientsAmong } from "../../clients/processes.ts";
import type { Bot } from "../../state/bot/open.ts";
import { codeOf } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { judge, type Sighting } from "../judge.ts";
import { lastPane, rememberPane } from "../last-pane.ts";
import { elsewhereView, worksElsewhere } from "../place.ts";
import type { AgentView } from "../runtime.ts";
import { viewOfError } from "../views.ts";
import { type Agent, captureScreen, foregroundPids, getAgent, listAgents, requireVersion } from "./api.ts";
import type { Server } from "./call.ts";
import { folderOf, identify } from "./identify.ts";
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
    const who = `agent "${agent.name ?? bot.settings.runtime.agent}"${agent.name ? "" : ", which has lost its name,"}`;
    const pane = oneLine(agent.pane_id, 40);
    const guess = guessOf(agent);
    const [clients, shown] = await Promise.all([clientsIn(server, agent), readPane(server, target, guess)]);
    if (worksElsewhere(bot, clients, folderOf(agent))) return { view: elsewhereView(who, pane) };
    const view = judge(bot, { who, pane, clients, guess, ...shown });
    return { view, agent, ready: view.state === "idle" ? { socket: server.socket, target } : undefined };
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

/** herdr says `idle` or `unknown` when none of its rules fits the screen, so neither is an opinion. */
function guessOf({ agent_status: status, launch_pending: launching }: Agent): Sighting["guess"] {
  if (status === "blocked") return "dialog";
  if (launching) return "launching";
  return status === "working" ? "working" : undefined;
}

async function clientsIn(server: Server, agent: Agent): Promise<ClientProcess[]> {
  return clientsAmong(await foregroundPids(server, agent.pane_id).catch(() => []));
}

async function readPane(server: Server, target: string, guess: Sighting["guess"]): Promise<Partial<Sighting>> {
  try {
    return { capture: await captureScreen(server, target) };
  } catch (error) {
    if (guess) return {};
    if (codeOf(error) === "agent_not_idle") return { guess: "working" };
    if (codeOf(error) === "agent_not_found") return { held: "has no screen to read" };
    throw error;
  }
}

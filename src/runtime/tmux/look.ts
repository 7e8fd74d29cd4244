import type { Bot } from "../../state/bot/open.ts";
import { identify, pidOf, processState } from "../../system/process/identity.ts";
import { listProcesses } from "../../system/process/list.ts";
import { judge } from "../judge.ts";
import { lastPane, rememberPane } from "../last-pane.ts";
import { elsewhereView, runsLoop, worksElsewhere, worksInCheckout } from "../place.ts";
import type { AgentView } from "../runtime.ts";
import { viewOfError } from "../views.ts";
import { captureScreen, listPanes } from "./api.ts";
import { HELD, occupantOf, type PaneAgent } from "./occupant.ts";
import { type Server, serverOf } from "./server.ts";

export interface Look {
  view: AgentView;
  /** The agent's process, where there is exactly one. */
  pid?: number;
  /** Present only when keys would reach the agent. */
  reachable?: { pane: string; pid: number; capture: string };
}

/** Finds the agent and tells its state, within `limit` in all. It never throws. */
export function look(bot: Bot, limit: number): Look {
  let server: Server | undefined;
  let seen: Look;
  try {
    server = serverOf(bot, limit);
    seen = lookInSession(bot, server, bot.settings.runtime.agent);
  } catch (error) {
    seen = { view: viewOfError(error) };
  }
  const absent = seen.view.state === "gone" || seen.view.state === "down";
  return (absent && server && hiddenAgent(bot, server, seen.view)) || seen;
}

function lookInSession(bot: Bot, server: Server, name: string): Look {
  const listed = listPanes(server, name);
  if (listed.length === 0) return { view: { state: "gone", detail: `tmux has no session "${name}"` } };
  const processes = listProcesses();
  const panes = listed.map((pane) => ({ id: pane.id, held: pane.held, ...occupantOf(pane, processes) }));

  const agents = likeliest(
    bot,
    panes.filter((pane) => pane.kind === "agent"),
  );
  const [agent] = agents;
  if (agents.length > 1) {
    return unknown(
      `agent "${name}" could be in pane ${agents.map(({ id }) => id).join(" or ")} (keep one in its session)`,
    );
  }
  if (!agent) {
    const other = panes.find((pane) => pane.kind === "other");
    if (other) return unknown(`agent "${name}" is not to be seen, but pane ${other.id} ${other.obstacle}`);
    return { view: { state: "gone", detail: `agent "${name}" has left its tmux session` } };
  }

  const { id: pane, pid, clients, obstacle, held } = agent;
  const who = `agent "${name}"`;
  if (worksElsewhere(bot, clients)) return { view: elsewhereView(who, pane) };
  rememberPane(bot, { server: server.command.socket, agent: name, pane, terminal: identify(pid) ?? "" });
  if (obstacle) return { ...unknown(`${who} is in pane ${pane}, which ${obstacle}`), pid };
  const capture = captureScreen(server, pane);
  const view = judge(bot, { who, pane, clients, capture, held: held ? HELD : undefined });
  return { view, pid, reachable: held ? undefined : { pane, pid, capture } };
}

/** Of several clients in the session, the one that runs the loop, or else those that work in the checkout. */
function likeliest<Agent extends PaneAgent>(bot: Bot, agents: Agent[]): Agent[] {
  const here = agents.filter(({ clients }) => !worksElsewhere(bot, clients));
  const looping = here.filter(({ clients }) =>
    runsLoop(
      bot,
      clients.map(({ pid }) => pid),
    ),
  );
  return [looping, here].find((some) => some.length > 0) ?? agents.slice(0, 1);
}

/** A changed `runtime.agent`, a renamed session, a moved pane or a deleted socket hides an agent that still runs. */
function hiddenAgent(bot: Bot, server: Server, { detail }: AgentView): Look | undefined {
  try {
    const last = lastPane(bot, server.command.socket);
    if (!last || processState(last.terminal) !== "alive") return undefined;
    if (last.agent !== bot.settings.runtime.agent) {
      // A copy of a checkout, made into another bot, has the record of the original's agent.
      if (!worksInCheckout(bot, pidOf(last.terminal))) return undefined;
      const former = lookInSession(bot, server, last.agent);
      if (former.pid !== undefined) return former;
    }
    return unknown(`${detail}, but the agent last seen in pane ${last.pane} is still running`);
  } catch (error) {
    return { view: viewOfError(error) };
  }
}

function unknown(detail: string): Look {
  return { view: { state: "unknown", detail } };
}

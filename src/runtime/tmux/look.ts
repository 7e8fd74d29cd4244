import { holdsOnly, readScreen } from "../../clients/screen.ts";
import type { Bot } from "../../state/bot/open.ts";
import { identify, pidOf, processAge, processState } from "../../system/process/identity.ts";
import { listProcesses, worksIn } from "../../system/process/list.ts";
import { MINUTE } from "../../system/time.ts";
import { lastPane, rememberPane } from "../last-pane.ts";
import type { AgentView } from "../runtime.ts";
import { DOING, HOLDING_PROMPT, viewOfError, withLimitShown } from "../views.ts";
import { captureScreen, listPanes } from "./api.ts";
import { occupantOf } from "./occupant.ts";
import { type Server, serverOf } from "./server.ts";

export interface Look {
  view: AgentView;
  /** The agent's process, where there is exactly one. */
  pid?: number;
  /** Present only when keys would reach the agent. */
  reachable?: { pane: string; pid: number; capture: string };
}

/** For how long a client that has drawn nothing we know is taken to be starting. */
const STARTING = MINUTE;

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
  const panes = listed.map((pane) => ({ id: pane.id, ...occupantOf(pane, processes) }));

  const agents = panes.filter((pane) => pane.kind === "agent");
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

  const { id: pane, pid, obstacle } = agent;
  rememberPane(bot, { server: server.command.socket, agent: name, pane, terminal: identify(pid) ?? "" });
  if (obstacle) return { ...unknown(`agent "${name}" is in pane ${pane}, which ${obstacle}`), pid };
  const capture = captureScreen(server, pane);
  const screen = readScreen(capture);
  const starting = screen === "unknown" && (processAge(pid) ?? 0) < STARTING;
  const state = screen === "empty" ? "idle" : starting ? "launching" : screen;
  const onlyPrompt = holdsOnly(capture, bot.settings.loop.prompt);
  const doing = onlyPrompt ? HOLDING_PROMPT : DOING[state];
  const view: AgentView = {
    state,
    detail: `agent "${name}" ${doing} in pane ${pane}`,
    ...(onlyPrompt && { onlyPrompt }),
  };
  return { view: withLimitShown(view, capture), pid, reachable: { pane, pid, capture } };
}

/** A changed `runtime.agent`, a renamed session, a moved pane or a deleted socket hides an agent that still runs. */
function hiddenAgent(bot: Bot, server: Server, { detail }: AgentView): Look | undefined {
  try {
    const last = lastPane(bot, server.command.socket);
    if (!last || processState(last.terminal) !== "alive") return undefined;
    if (last.agent !== bot.settings.runtime.agent) {
      // A copy of a checkout, made into another bot, has the record of the original's agent.
      if (!worksIn(pidOf(last.terminal), bot.root)) return undefined;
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

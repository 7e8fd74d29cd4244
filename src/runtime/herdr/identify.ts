import type { Pane } from "../last-pane.ts";
import { type Place, placeOfFolder } from "../place.ts";
import type { AgentView } from "../runtime.ts";
import type { Agent } from "./api.ts";

interface Wanted {
  name: string;
  root: string;
  last: Pane | undefined;
}

/**
 * Picks the bot's agent out of all that herdr has, or says why none will do. herdr drops a living agent's name on a
 * restart or a new conversation, so a missing name proves nothing while any agent could still be ours.
 */
export function identify(agents: readonly Agent[], { name, root, last }: Wanted): Agent | AgentView {
  const named = agents.find((agent) => agent.name === name);
  if (named) return named;

  const former =
    agents.find((agent) => agent.terminal_id === last?.terminal) ??
    agents.find((agent) => agent.pane_id === last?.pane);
  // After `runtime.agent` was changed, the agent still has the name under which it was last seen.
  if (former && (!former.name || former.name === last?.agent) && placeOf(former, root) !== "elsewhere") return former;

  const possible = agents.filter((agent) => !agent.name && placeOf(agent, root) !== "elsewhere");
  const [only, ...rivals] = possible.filter((agent) => placeOf(agent, root) === "root");
  // Once ours has been seen, an agent in another pane is as likely to be the operator's own.
  if (!last && only && rivals.length === 0) return only;

  if (former && (!former.name || placeOf(former, root) === "root")) possible.push(former);
  if (possible.length === 0) return { state: "gone", detail: `herdr has no agent "${name}"` };
  const panes = possible.map((agent) => agent.pane_id).join(" or ");
  const detail = `herdr has no agent "${name}", though it may be the one in pane ${panes} (if so, run: herdr agent rename PANE ${name})`;
  return { state: "unknown", detail };
}

export const folderOf = (agent: Agent) => agent.foreground_cwd ?? agent.cwd;

const placeOf = (agent: Agent, root: string): Place => placeOfFolder(folderOf(agent), root);

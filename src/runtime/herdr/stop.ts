import type { Bot } from "../../state/bot/open.ts";
import { codeOf, messageOf } from "../../system/fault.ts";
import { endWithDescendants } from "../../system/process/end.ts";
import { runsLoop, worksInCheckout } from "../place.ts";
import type { Stopped, TimeLimits } from "../runtime.ts";
import { notStopped } from "../views.ts";
import { closePane, foregroundPids } from "./api.ts";
import { look } from "./look.ts";
import { socketPath } from "./socket-path.ts";

/** Also closes the agent's pane, since herdr would resume an agent that it still lists. */
export async function stop(bot: Bot, limits: TimeLimits): Promise<Stopped> {
  const { view, agent } = await look(bot, limits.look);
  if (!agent) return notStopped(view);
  const { detail } = view;
  const server = () => ({ socket: socketPath(bot), deadline: AbortSignal.timeout(limits.turn) });
  // Closing the pane hangs up on the client even if herdr cannot name its process.
  const reported = await foregroundPids(server(), agent.pane_id).catch(() => []);
  // From another pid namespace, herdr's pids name unrelated processes.
  const pids = reported.filter((pid) => worksInCheckout(bot, pid));
  if (!agent.name && !runsLoop(bot, pids)) return { outcome: "left", detail: `${detail}, and may be someone else's` };
  if (bot.readOnly) return { outcome: "stopped", detail };
  try {
    await endWithDescendants(pids, limits.turn);
    await closePane(server(), agent.pane_id);
  } catch (error) {
    if (codeOf(error) !== "pane_not_found") return { outcome: "left", detail: `${detail}, and ${messageOf(error)}` };
  }
  return { outcome: "stopped", detail };
}

import type { Bot } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import type { Stopped, TimeLimits } from "../runtime.ts";
import { notStopped } from "../views.ts";
import { closePane } from "./api.ts";
import { placeOf } from "./identify.ts";
import { look } from "./look.ts";
import { socketPath } from "./socket-path.ts";

/** Closes the agent's pane, since herdr would resume an agent that it still lists. */
export async function stop(bot: Bot, limits: TimeLimits): Promise<Stopped> {
  const { view, agent } = await look(bot, limits.look);
  if (!agent) return notStopped(view);
  const { detail } = view;
  if (placeOf(agent, bot.root) === "elsewhere") {
    return { outcome: "left", detail: `${detail}, but works in another folder` };
  }
  if (!agent.name) return { outcome: "left", detail: `${detail}, and may be someone else's` };
  try {
    const server = { socket: socketPath(bot), deadline: AbortSignal.timeout(limits.turn) };
    if (!bot.readOnly) await closePane(server, agent.pane_id);
    return { outcome: "stopped", detail };
  } catch (error) {
    return { outcome: "left", detail: `${detail}, and ${messageOf(error)}` };
  }
}

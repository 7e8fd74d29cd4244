import type { Bot } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { pollUntil } from "../../system/poll.ts";
import { identify } from "../../system/process/identity.ts";
import { listProcesses, treeOf, worksIn } from "../../system/process/list.ts";
import type { Stopped, TimeLimits } from "../runtime.ts";
import { notStopped } from "../views.ts";
import { look } from "./look.ts";

/** Ends the client's process and no other. Its pane closes by itself, unless a person's shell is there. */
export async function stop(bot: Bot, limits: TimeLimits): Promise<Stopped> {
  const { view, pid } = look(bot, limits.look);
  if (pid === undefined) return notStopped(view);
  if (!worksIn(pid, bot.root)) return { outcome: "left", detail: `${view.detail}, but works in another folder` };
  const stopped = { outcome: "stopped", detail: `${view.detail}, as process ${pid}` } as const;
  if (bot.readOnly) return stopped;

  const identity = identify(pid);
  const hasEnded = () => identify(pid) !== identity;
  try {
    process.kill(pid, "SIGTERM");
    if (await pollUntil(hasEnded, Boolean, limits.turn)) return stopped;
    // The client may be a wrapper, which cannot pass this signal on.
    const all = listProcesses();
    const tree = all.filter((each) => each.pid === pid).flatMap((agent) => treeOf(agent, all));
    for (const each of tree) if (identify(each.pid)) process.kill(each.pid, "SIGKILL");
    return stopped;
  } catch (error) {
    return hasEnded() ? stopped : { outcome: "left", detail: `${view.detail}: ${messageOf(error)}` };
  }
}

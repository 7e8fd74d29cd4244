import { holdsOnly } from "../../clients/screen.ts";
import type { Bot } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { pollUntil } from "../../system/poll.ts";
import type { Prompted, TimeLimits } from "../runtime.ts";
import { controlCharacterFault } from "../views.ts";
import { paste, pressEnter } from "./api.ts";
import { type Look, look } from "./look.ts";
import { serverOf } from "./server.ts";

/** Pasted text approves nothing, but Enter does. So Enter is pressed only when our text is seen in the box, and only once. */
export async function prompt(bot: Bot, text: string, limits: TimeLimits): Promise<Prompted> {
  const fault = controlCharacterFault(text);
  if (fault) return { outcome: "refused", agent: fault };
  const { view, reachable } = look(bot, limits.look);
  if (view.state !== "idle" || !reachable) return { outcome: "refused", agent: view };

  const again = () => look(bot, limits.look);
  const isReady = (now: Look) => now.reachable?.pid === reachable.pid && holdsOnly(now.reachable.capture, text);
  // A turn may be over between two looks, and then the emptied box is all that shows of it.
  const wasTaken = (now: Look) =>
    now.reachable?.pid === reachable.pid && ["working", "dialog", "idle"].includes(now.view.state);
  try {
    paste(serverOf(bot, limits.look), reachable.pane, text);
    const typed = await pollUntil(again, (now) => isReady(now) || now.view.state === "dialog", limits.turn / 2);
    if (!isReady(typed))
      return unconfirmed("the prompt was pasted but not sent, as it was not seen alone in the input box", typed);
    pressEnter(serverOf(bot, limits.look), reachable.pane);
    const after = await pollUntil(again, wasTaken, limits.turn / 2);
    return wasTaken(after) ? { outcome: "started" } : unconfirmed("no turn was seen to begin", after);
  } catch (error) {
    return unconfirmed(`no turn was seen to begin (${messageOf(error)})`, again());
  }
}

function unconfirmed(what: string, { view }: Look): Prompted {
  return { outcome: "unconfirmed", detail: `${what}, and now ${view.detail}` };
}

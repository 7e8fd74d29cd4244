import { holdsOnly } from "../../clients/screen.ts";
import type { Bot } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { watch } from "../../system/poll.ts";
import type { Deadlines, Prompted } from "../runtime.ts";
import { untypable } from "../sighting.ts";
import { paste, pressEnter } from "./api.ts";
import { type Look, look } from "./look.ts";
import { serverOf } from "./server.ts";

/** Pasted text approves nothing, but Enter does. So Enter is pressed only on the sight of our text, and only once. */
export async function prompt(bot: Bot, text: string, deadlines: Deadlines): Promise<Prompted> {
  const fault = untypable(text);
  if (fault) return { outcome: "refused", agent: fault };
  const { sighting, view } = look(bot, deadlines.look);
  if (sighting.state !== "idle" || !view) return { outcome: "refused", agent: sighting };

  const again = () => look(bot, deadlines.look);
  const isReady = (now: Look) => now.view?.pid === view.pid && holdsOnly(now.view.capture, text);
  // A turn may be over between two looks, and then the emptied box is all that shows of it.
  const wasTaken = (now: Look) =>
    now.view?.pid === view.pid && ["working", "dialog", "idle"].includes(now.sighting.state);
  try {
    paste(serverOf(bot, deadlines.look), view.pane, text);
    const typed = await watch(again, (now) => isReady(now) || now.sighting.state === "dialog", deadlines.turn / 2);
    if (!isReady(typed))
      return unconfirmed("the prompt was pasted but not sent, as it was not seen alone in the input box", typed);
    pressEnter(serverOf(bot, deadlines.look), view.pane);
    const after = await watch(again, wasTaken, deadlines.turn / 2);
    return wasTaken(after) ? { outcome: "started" } : unconfirmed("no turn was seen to begin", after);
  } catch (error) {
    return unconfirmed(`no turn was seen to begin (${messageOf(error)})`, again());
  }
}

function unconfirmed(what: string, { sighting }: Look): Prompted {
  return { outcome: "unconfirmed", detail: `${what}, and now ${sighting.detail}` };
}

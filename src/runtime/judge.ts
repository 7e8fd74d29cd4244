// Ranks what is known of an agent that a runtime has found. Every runtime's look ends here.
import type { Screen } from "../clients/client.ts";
import type { ClientProcess } from "../clients/processes.ts";
import { holdsOnly, readScreen } from "../clients/screen.ts";
import type { Bot } from "../state/bot/open.ts";
import { processAge } from "../system/process/identity.ts";
import { MINUTE } from "../system/time.ts";
import type { AgentView } from "./runtime.ts";
import { type Testimony, testimonyOf } from "./testimony.ts";
import { DOING, HOLDING_PROMPT, withLimitShown } from "./views.ts";

/** What a runtime can tell of the agent's pane. */
export interface Sighting {
  /** Such as `agent "ops"`. */
  who: string;
  pane: string;
  /** The client's processes at the terminal, wrappers first. Empty if the runtime cannot name them. */
  clients: readonly ClientProcess[];
  /** The runtime's own opinion of its state. */
  guess?: "working" | "dialog" | "launching";
  /** Why the pane takes no keys, though the client runs undisturbed. It continues "the pane …". */
  held?: string;
  capture?: string;
}

interface Evidence extends Pick<Testimony, "turn" | "certain">, Pick<Sighting, "guess"> {
  screen: Screen;
  /** Its process has only just begun. */
  young: boolean;
}

/** For how long a client that has drawn nothing we know is taken to be starting. */
const STARTING = MINUTE;

export function judge(bot: Bot, sighting: Sighting): AgentView {
  const { who, pane, clients, guess, held, capture = "" } = sighting;
  const { turn, certain, pid } = testimonyOf(bot, clients);
  const young = clients.some((each) => (processAge(each.pid) ?? 0) < STARTING);
  const ranked = rank({ turn, certain, guess, screen: readScreen(capture), young });
  const busy = ranked === "working" || ranked === "dialog";
  const state = held && !busy ? "unknown" : ranked;
  const onlyPrompt = state === "draft" && holdsOnly(capture, bot.settings.loop.prompt);
  const atRest = turn === "ended" && (state === "draft" || state === "unknown");
  const doing = onlyPrompt ? HOLDING_PROMPT : DOING[state];
  const view = {
    state,
    detail: `${who} ${held && !busy ? "is" : doing} in pane ${pane}${held ? `, which ${held}` : ""}`,
    ...(onlyPrompt && { onlyPrompt }),
    ...(atRest && { atRest }),
    ...(pid !== undefined && { pid }),
  };
  return withLimitShown(view, capture);
}

/** The best source comes first. Only an empty input box makes `idle`, and no source but the screen can show one. */
export function rank({ turn, certain, guess, screen, young }: Evidence): keyof typeof DOING {
  if (turn === "waiting" || screen === "dialog") return "dialog";
  // The runtime would refuse a prompt, even where it is wrong.
  if (guess === "dialog") return certain ? "unknown" : "dialog";
  if (turn === "running") return "working";
  if (guess === "launching") return "launching";
  // What looks like work may be a status line. It still hides whether the box is empty.
  if (screen === "working") return certain ? "unknown" : "working";
  if (guess === "working" && turn === undefined) return "working";
  if (screen === "unknown") return young ? "launching" : "unknown";
  return screen === "empty" ? "idle" : "draft";
}

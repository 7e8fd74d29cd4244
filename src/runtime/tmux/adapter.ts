import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { holdsOnly } from "../../clients/screen.ts";
import type { Bot } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { pollUntil } from "../../system/poll.ts";
import { endWithDescendants } from "../../system/process/end.ts";
import { escapeWith } from "../escape.ts";
import { lastPane } from "../last-pane.ts";
import type { AgentView, Prompted, Runtime, Shown, Stopped, TimeLimits } from "../runtime.ts";
import { type Starter, start } from "../start.ts";
import { controlCharacterFault, isAtLimitMenu, isWorking, notStopped, viewOfError } from "../views.ts";
import { captureScreen, openWindow, paste, pressCtrlU, pressEnter, pressEscape } from "./api.ts";
import { closeDeadPanes } from "./dead-panes.ts";
import { type Look, look } from "./look.ts";
import { serverOf } from "./server.ts";

export function tmuxRuntime(bot: Bot, limits: TimeLimits): Runtime {
  const currentView = async () => look(bot, limits.look).view;
  const starter: Starter = {
    look: currentView,
    server() {
      const { command } = serverOf(bot, limits.look);
      // A reboot may have taken TMUX_TMPDIR with it.
      mkdirSync(dirname(command.socket), { recursive: true, mode: 0o700 });
      return command;
    },
    open(kind, args, variables) {
      const assignments = Object.entries({ ...variables, PWD: bot.root }).map(([name, value]) => `${name}=${value}`);
      // Not tmux's own -c, which would expand a #{…} or run a #(…) in the folder's name.
      const command = ["/usr/bin/env", `--chdir=${bot.root}`, ...assignments, kind, ...args];
      openWindow(serverOf(bot, limits.turn), bot.settings.runtime.agent, command);
      closeDeadPanes(serverOf(bot, limits.turn), bot.settings.runtime.agent);
    },
  };
  return {
    look: currentView,
    screen: async () => screen(bot, limits),
    prompt: (text) => prompt(bot, text, limits),
    interrupt: () => escapeIf(isWorking, bot, limits),
    closeLimitMenu: () => escapeIf(isAtLimitMenu, bot, limits),
    refuseDialog: () => escapeIf(({ state }) => state === "dialog", bot, limits),
    start: (launch) => start(bot, launch, starter, limits),
    stop: () => stop(bot, limits),
    attachment() {
      const { socket } = serverOf(bot, 0).command;
      // The pane, since a restarted agent is in a new window, behind the one that its session shows.
      const target = look(bot, limits.look).reachable?.pane ?? `=${bot.settings.runtime.agent}:`;
      const inside = process.env.TMUX?.startsWith(`${socket},`);
      // -E keeps the caller's SSH agent and display out of the bot's session.
      const args = ["-N", "-S", socket, inside ? "switch-client" : "attach-session", "-E", "-t", target];
      return { program: "tmux", args, variables: inside ? {} : { TMUX: undefined } };
    },
  };
}

function screen(bot: Bot, limits: TimeLimits): Shown {
  const { view, pid, reachable } = look(bot, limits.look);
  if (reachable || pid === undefined) return { agent: view, capture: reachable?.capture };
  try {
    // A pane that takes no keys, as in copy mode, can still be read.
    const server = serverOf(bot, limits.look);
    const pane = lastPane(bot, server.command.socket)?.pane;
    return { agent: view, capture: pane && captureScreen(server, pane) };
  } catch (error) {
    return { agent: viewOfError(error) };
  }
}

/** Pasted text approves nothing, but Enter does. So Enter is pressed only when our text is seen in the box, and only once. */
async function prompt(bot: Bot, text: string, limits: TimeLimits): Promise<Prompted> {
  const fault = controlCharacterFault(text);
  if (fault) return { outcome: "refused", agent: fault };
  const { view, reachable } = look(bot, limits.look);
  if (view.state !== "idle" || !reachable) return { outcome: "refused", agent: view };

  const again = () => look(bot, limits.look);
  const isReady = (now: Look) =>
    now.view.state === "draft" && now.reachable?.pid === reachable.pid && holdsOnly(now.reachable.capture, text);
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

/** Presses Esc once if the agent is as `applies` says, and waits for that to change. */
async function escapeIf(applies: (view: AgentView) => boolean, bot: Bot, limits: TimeLimits): Promise<AgentView> {
  const { view, reachable } = look(bot, limits.look);
  if (!applies(view) || !reachable) return view;
  const keyboard = {
    look: () => look(bot, limits.look).view,
    escape: () => pressEscape(serverOf(bot, limits.look), reachable.pane),
    deleteRow: () => pressCtrlU(serverOf(bot, limits.look), reachable.pane),
  };
  return escapeWith(keyboard, applies, limits.turn / 2);
}

/** The client's pane closes by itself, unless a person's shell is there. */
async function stop(bot: Bot, limits: TimeLimits): Promise<Stopped> {
  const { view, pid } = look(bot, limits.look);
  if (pid === undefined) return notStopped(view);
  const stopped = { outcome: "stopped", detail: `${view.detail}, as process ${pid}` } as const;
  if (bot.readOnly) return stopped;
  try {
    await endWithDescendants([pid], limits.turn);
    // Until that shell has its terminal back, the pane does not look vacant, and a start would be refused.
    await pollUntil(
      () => look(bot, limits.look).view,
      ({ state }) => state !== "unknown",
      limits.turn / 3,
    );
    return stopped;
  } catch (error) {
    return { outcome: "left", detail: `${view.detail}: ${messageOf(error)}` };
  }
}

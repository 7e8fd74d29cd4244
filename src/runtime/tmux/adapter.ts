import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import type { Runtime, TimeLimits } from "../runtime.ts";
import { type Starter, start } from "../start.ts";
import { openWindow } from "./api.ts";
import { look } from "./look.ts";
import { prompt } from "./prompt.ts";
import { serverOf } from "./server.ts";
import { stop } from "./stop.ts";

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
    },
  };
  return {
    look: currentView,
    prompt: (text) => prompt(bot, text, limits),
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

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import type { Deadlines, Runtime } from "../runtime.ts";
import { type Starter, start } from "../start.ts";
import { openWindow } from "./api.ts";
import { look } from "./look.ts";
import { prompt } from "./prompt.ts";
import { serverOf } from "./server.ts";
import { stop } from "./stop.ts";

export function tmuxRuntime(bot: Bot, deadlines: Deadlines): Runtime {
  const currentView = async () => look(bot, deadlines.look).view;
  const starter: Starter = {
    look: currentView,
    server() {
      const { command } = serverOf(bot, deadlines.look);
      // A reboot may have taken TMUX_TMPDIR with it.
      mkdirSync(dirname(command.socket), { recursive: true, mode: 0o700 });
      return command;
    },
    open(kind, args, variables) {
      const assignments = Object.entries({ ...variables, PWD: bot.root }).map(([name, value]) => `${name}=${value}`);
      // Not tmux's own -c, which would expand a #{…} or run a #(…) in the folder's name.
      const command = ["/usr/bin/env", `--chdir=${bot.root}`, ...assignments, kind, ...args];
      openWindow(serverOf(bot, deadlines.turn), bot.settings.runtime.agent, command);
    },
  };
  return {
    look: currentView,
    prompt: (text) => prompt(bot, text, deadlines),
    start: (launch) => start(bot, launch, starter, deadlines),
    stop: () => stop(bot, deadlines),
  };
}

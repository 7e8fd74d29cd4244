import type { Adapter } from "../runtime.ts";

export const tmux: Adapter = {
  versionFlag: "-V",
  oldest: "3.2",
  leaveKeys: "Ctrl-b, then d",
  load: async (bot, limits) => (await import("./adapter.ts")).tmuxRuntime(bot, limits),
};

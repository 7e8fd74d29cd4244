import type { Adapter } from "../runtime.ts";
import { OLDEST } from "./version.ts";

export const herdr: Adapter = {
  versionFlag: "--version",
  oldest: OLDEST,
  leaveKeys: "Ctrl-b, then q",
  load: async (bot, limits) => (await import("./adapter.ts")).herdrRuntime(bot, limits),
};

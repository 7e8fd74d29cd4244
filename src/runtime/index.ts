import type { Bot } from "../state/bot.ts";
import type { Runtime } from "./runtime.ts";

/** The adapter that `runtime.adapter` names. It connects to nothing until it is used. */
export async function runtimeFor(bot: Bot): Promise<Runtime> {
  const { herdrRuntime } = await import("./herdr/adapter.ts");
  return herdrRuntime(bot);
}

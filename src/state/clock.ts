import * as z from "zod/mini";
import type { Settings } from "../settings/schema.ts";
import { unitName } from "../system/systemd/unit-names.ts";
import type { Bot } from "./bot/open.ts";
import { installation } from "./installation.ts";
import { stateFile } from "./store/state-file.ts";

export type Clock = Settings["loop"]["clock"];

/** Who keeps the time now. The agent does until the check's unit is installed, whatever `loop.clock` asks for. */
export function clockOf(bot: Bot): Clock {
  const { loop, name } = bot.settings;
  return loop.clock === "systemd" && installation.read(bot)?.units?.includes(unitName(name, "check"))
    ? "systemd"
    : "agent";
}

/** A `nudge --now` that no check has answered yet. */
export const checkRequest = stateFile("check-request.json", z.nullable(z.object({ reason: z.string() })), null, {
  memoryFallback: true,
});

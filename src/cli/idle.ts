// The entry point for `watchdog` and `nudge`, which run all day. Without the other commands it loads much sooner.
import { runCli } from "./run.ts";

void runCli({
  "Staying alive": { watchdog: () => import("./commands/watchdog.ts"), nudge: () => import("./commands/nudge.ts") },
});

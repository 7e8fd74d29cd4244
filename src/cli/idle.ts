// The entry point for `watchdog` and `nudge`, which run all day. Without the other commands it loads much sooner.
import { livenessCommands } from "./commands/liveness.ts";
import { runCli } from "./run.ts";

void runCli([{ title: "Staying alive", commands: livenessCommands }]);

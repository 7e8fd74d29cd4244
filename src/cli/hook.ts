// The entry point for `hook event`, which a client waits for at every turn. Its bytecode holds nothing else.
import { runCli } from "./run.ts";

void runCli({ "Cold start": { "hook event": () => import("./commands/hook-event.ts") } });

// The entry point for `hook event`, which a client waits for at every turn. Its bytecode holds nothing else.
import { agentCommands } from "./commands/agent.ts";
import { runCli } from "./run.ts";

void runCli([{ title: "The agent", commands: agentCommands }]);

import { MONITORS } from "../../monitors/index.ts";
import type { CommandGroup } from "../command.ts";
import { agentCommands } from "./commands/agent.ts";
import { channelCommands } from "./commands/channel.ts";
import { cycleCommands } from "./commands/cycle.ts";
import { hookCommands } from "./commands/hook.ts";
import { infraCommands } from "./commands/infra.ts";
import { livenessCommands } from "./commands/liveness.ts";
import { monitorCommands } from "./commands/monitor.ts";
import { operatorCommands } from "./commands/operator.ts";
import { reportCommand } from "./commands/report.ts";
import { setupCommands } from "./commands/setup.ts";
import { completionCommand, logsCommand } from "./commands/shell.ts";
import { stateCommands } from "./commands/state.ts";
import { statusCommands } from "./commands/status.ts";
import { upkeepCommands } from "./commands/upkeep.ts";

export const GROUPS: CommandGroup[] = [
  { title: "Staying alive", commands: [...statusCommands, ...infraCommands, ...livenessCommands, logsCommand] },
  { title: "The cycle", commands: cycleCommands },
  { title: "Cold start", commands: agentCommands },
  { title: "Monitors", commands: [...monitorCommands, ...MONITORS.flatMap(({ commands }) => commands ?? [])] },
  { title: "State", commands: [reportCommand, ...stateCommands] },
  {
    title: "Setup",
    commands: [
      ...operatorCommands,
      ...hookCommands,
      ...upkeepCommands,
      ...channelCommands,
      ...setupCommands,
      completionCommand,
    ],
  },
];

export const COMMANDS = GROUPS.flatMap((group) => group.commands);

import type { CommandGroup } from "./command.ts";
import { infraCommands } from "./commands/infra.ts";

export const GROUPS: CommandGroup[] = [{ title: "Staying alive", commands: [...infraCommands] }];

export const COMMANDS = GROUPS.flatMap((group) => group.commands);

import type { Command } from "../command.ts";

export const infraCommands: Command[] = [];

import { commandsIn, loadGroups } from "../../src/cli/load.ts";
import { TABLE } from "../../src/cli/table.ts";

export const GROUPS = await loadGroups(TABLE);
export const COMMANDS = commandsIn(GROUPS);

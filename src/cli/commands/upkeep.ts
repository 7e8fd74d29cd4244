import { command, DRY_RUN } from "../../command.ts";

const replies = () => import("../replies/upkeep.ts");

export const upkeepCommands = [
  command({
    name: "upgrade",
    summary: "Bring the bot's units, hooks, skill and allow rules up to this package",
    flags: DRY_RUN,
    example: "upgrade --dry-run",
    exits: "0 done · 1 refused, a unit did not start, or a hook file cannot be used",
    run: async (call) => (await replies()).upgradeReply(await call.bot()),
  }),
  command({
    name: "uninstall",
    summary: "Stop the agent, remove the units and hooks, and list the data that is left",
    flags: DRY_RUN,
    example: "uninstall --dry-run",
    exits: "0 done · 1 the agent may still run, or something could not be removed",
    run: async (call) => (await replies()).uninstallReply(await call.repo()),
  }),
];

import { command } from "../../command.ts";

const replies = () => import("../replies/setup.ts");

export const setupCommands = [
  command({
    name: "settings validate",
    summary: "List every fault in opsbot.json",
    flags: { head: { help: "check the committed file instead of the working tree's" } },
    example: "settings validate --head",
    exits: "0 valid · 1 invalid",
    run: async (call) => (await replies()).validate(await call.repo(), call.flags.head === true),
  }),
  command({
    name: "hooks list",
    summary: "List the opsbot.d scripts in the order they run, and what is skipped",
    flags: { point: { value: "POINT", help: "only heartbeat, monitor, cycle.begin, cycle.end, wake or escalate" } },
    example: "hooks list --point heartbeat",
    run: async (call) => (await replies()).listHooks(await call.repo(), call.flags.point),
  }),
];

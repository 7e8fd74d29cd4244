import { CLIENT_NAMES, type Command, command, DRY_RUN, HOOK_PLACE } from "../../../src/monitor-api.ts";

export const PLACE = {
  client: { value: "NAME", choices: CLIENT_NAMES, help: "claude (the default) or codex" },
  ...HOOK_PLACE,
  ...DRY_RUN,
} as const;

export const AGENT_COMMANDS: Command[] = [
  command({
    name: "review install",
    summary: "Have a second model review an agent's sessions",
    flags: PLACE,
    example: "review install --client claude",
    exits: "0 done · 1 the client's file cannot be used",
    run: async (call) => (await import("./install.ts")).installReply(call, true),
  }),
  command({
    name: "review uninstall",
    summary: "Take the review monitor out of an agent's client",
    flags: PLACE,
    example: "review uninstall --client claude",
    exits: "0 done · 1 the client's file cannot be used",
    run: async (call) => (await import("./install.ts")).installReply(call, false),
  }),
];

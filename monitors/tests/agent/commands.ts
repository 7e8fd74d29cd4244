import { CLIENT_NAMES, type Command, command, DRY_RUN, HOOK_PLACE } from "../../../src/monitor-api.ts";

export const PLACE = {
  client: {
    value: "NAME",
    choices: [...CLIENT_NAMES, "opencode", "pi"],
    help: "claude (the default), codex, opencode or pi",
  },
  ...HOOK_PLACE,
  ...DRY_RUN,
} as const;

export const AGENT_COMMANDS: Command[] = [
  command({
    name: "tests install",
    summary: "Have an agent told of regressions, and held to fixing them",
    flags: PLACE,
    example: "tests install --client claude",
    exits: "0 done · 1 the client's file cannot be used",
    run: async (call) => (await import("./install.ts")).installReply(call, true),
  }),
  command({
    name: "tests uninstall",
    summary: "Take the tests monitor out of an agent's client",
    flags: PLACE,
    example: "tests uninstall --client claude",
    exits: "0 done · 1 the client's file cannot be used",
    run: async (call) => (await import("./install.ts")).installReply(call, false),
  }),
  command({
    name: "tests event",
    summary: "Answer one event of an agent's session, given as JSON on stdin",
    example: "tests event --json",
    internal: true,
    run: async (call) => (await import("./event.ts")).eventReply(call),
  }),
];

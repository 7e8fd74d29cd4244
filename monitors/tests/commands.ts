import { CLIENT_NAMES, type Command, command, installCommands } from "../../src/monitor-api.ts";

const replies = () => import("./replies.ts");
const watchReplies = () => import("./watch/replies.ts");

export const TESTS_COMMANDS: Command[] = [
  command({
    name: "tests run",
    summary: "Run the project's checks once",
    example: "tests run",
    exits: "0 no regression · 1 regression",
    run: async (call) => (await replies()).runReply(call),
  }),
  command({
    name: "tests watch",
    summary: "Run the checks after each edit, and print each result",
    example: "tests watch",
    run: async (call) => (await watchReplies()).watchReply(call),
  }),
  command({
    name: "tests status",
    summary: "Show the latest results on one line",
    example: "tests status",
    run: async (call) => (await replies()).statusReply(call),
  }),
  command({
    name: "tests triage",
    summary: "Page through the inherited failures, without running anything",
    flags: {
      check: {
        value: "NAME",
        help: "only checks of this name or language, or else with this in their command or folder",
      },
      match: { value: "TEXT", help: "only failures with this in their name, file or message, in any case" },
      limit: { value: "N", help: "how many to show (default: 20)" },
      offset: { value: "N", help: "how many to pass over" },
    },
    example: "tests triage --match refund",
    run: async (call) => (await replies()).triageReply(call, call.flags),
  }),
  command({
    name: "tests accept",
    summary: "Move the open regressions to the backlog",
    flags: { check: { value: "NAME", help: "only this check" } },
    example: "tests accept --check js",
    run: async (call) => (await replies()).acceptReply(call, call.flags.check),
  }),
  command({
    name: "tests supervise",
    summary: "Keep the watcher running while a session is open",
    example: "tests supervise",
    internal: true,
    run: async (call) => (await watchReplies()).superviseReply(call),
  }),
  command({
    name: "tests serve",
    summary: "Be the watcher until the input ends",
    example: "tests serve",
    internal: true,
    run: async (call) => (await watchReplies()).serveReply(call),
  }),
  ...installCommands({
    monitor: "tests",
    summary: "Have an agent told of regressions, and held to fixing them",
    client: {
      value: "NAME",
      choices: [...CLIENT_NAMES, "opencode", "pi"],
      help: "claude (the default), codex, opencode or pi",
    },
    run: async (call, wanted) => (await import("./agent/install.ts")).installReply(call, wanted),
  }),
  command({
    name: "tests event",
    summary: "Answer one event of an agent's session, given as JSON on stdin",
    example: "tests event --json",
    internal: true,
    run: async (call) => (await import("./agent/event.ts")).eventReply(call),
  }),
];

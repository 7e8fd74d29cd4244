import { command } from "../../command.ts";

const replies = () => import("../replies/agent.ts");

const HOOK_FLAGS = {
  client: { value: "CLIENT", choices: ["claude", "codex"], help: "the client that runs this as a hook" },
  global: { help: "this hook is in the user's settings, not the project's" },
  with: { value: "NAMES", help: "whom this hook serves: loop (the default) and monitors, joined by commas" },
} as const;

export const agentCommands = [
  command({
    name: "cold-start",
    summary: "Print the reground pack: what an agent must read before it acts",
    flags: { write: { help: "also write the pack, and refuse the session's tools until it is read" }, ...HOOK_FLAGS },
    example: "cold-start",
    run: async (call) => (await replies()).coldStart(call, call.flags.write === true),
  }),
  command({
    name: "gate check",
    summary: "Judge the tool call on stdin: deny it while the reground pack is unread",
    flags: HOOK_FLAGS,
    example: "gate check --client claude",
    exits: "0 not denied · 1 bad usage, or cannot run · 2 denied",
    run: async (call) => (await replies()).answerHook(call, "PreToolUse"),
  }),
  command({
    name: "hook event",
    summary: "Record the client's event on stdin",
    flags: { ...HOOK_FLAGS, idle: { help: "this is the background hook that may wake an idle session" } },
    example: "hook event --client claude",
    exits: "0 done · 1 bad usage, or cannot run · 2 denied",
    internal: true,
    run: async (call) => (await replies()).answerHook(call),
  }),
];

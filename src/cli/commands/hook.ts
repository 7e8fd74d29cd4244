import { type Call, command, DRY_RUN, HOOK_PLACE } from "../../command.ts";

const replies = () => import("../replies/hook.ts");

const WHERE = {
  client: { value: "CLIENT", choices: ["claude", "codex"], help: "default: runtime.client, else claude" },
  ...HOOK_PLACE,
} as const;

export type HookCall = Call<typeof WHERE & typeof DRY_RUN>;

export const hookCommands = [
  command({
    name: "hook install",
    summary: "Give the agent's client its hooks, the loop's skill and any allow rules",
    flags: { ...WHERE, ...DRY_RUN },
    example: "hook install --client codex",
    exits: "0 done · 1 the client's file cannot be parsed",
    run: async (call) => (await replies()).install(call),
  }),
  command({
    name: "hook uninstall",
    summary: "Remove those hooks and rules, and the skill unless you edited it",
    flags: { ...WHERE, ...DRY_RUN },
    example: "hook uninstall --scope global",
    exits: "0 done · 1 the client's file cannot be parsed",
    run: async (call) => (await replies()).uninstall(call),
  }),
  command({
    name: "hook status",
    summary: "Say which of the client's hooks and allow rules are missing or stale",
    flags: WHERE,
    example: "hook status --json",
    exits: "0 all are current · 1 some are not",
    run: async (call) => (await replies()).status(call),
  }),
];

// What the commands that a client runs as hooks have in common: `cold-start`, `gate check` and `hook event`.

import { hookOutput } from "../agent/hooks/dispatch.ts";
import { type Hook, type HookInput, parseHookInput } from "../agent/hooks/input.ts";
import { type HookEntry, hookOf, runHandlers } from "../agent/hooks/run.ts";
import { callerHasNoTerminal } from "../clients/session.ts";
import type { Call, Reply } from "../command.ts";
import { CLIENT_NAMES } from "../settings/names.ts";
import { readOfferedInput } from "../system/process/offered-input.ts";
import { SECOND } from "../system/time.ts";
import { monitorHandlers, monitorSections } from "./monitor-parts.ts";

export const HOOK_FLAGS = {
  client: { value: "CLIENT", choices: CLIENT_NAMES, help: "the client that runs this as a hook" },
  global: { help: "this hook is in the user's settings, not the project's" },
  with: { value: "NAMES", help: "whom this hook serves: loop (the default) and monitors, joined by commas" },
} as const;

type HookCall = Pick<Call, "monitorSchemas"> & { flags: HookEntry };

const MAX_INPUT = 16 << 20;

export async function readHookInput({ flags }: HookCall): Promise<HookInput | undefined> {
  return parseHookInput(await readOfferedInput(MAX_INPUT, flags.client ? 3 * SECOND : SECOND / 2));
}

/** Answers the event on stdin. `event` is its name, should the input give none. */
export async function answerInput(call: HookCall, event?: string): Promise<Reply> {
  const input = await readHookInput(call);
  // With no terminal there is no idle session to wake, and the client would wait for this hook before it exits.
  if (call.flags.idle && callerHasNoTerminal()) return { text: "", json: {} };
  if (input) return hookReply(call, hookOf(call.flags, input, event));
  const warning = "opsbot-core: Nothing was judged. A hook takes one JSON object of up to 16 MiB on stdin.";
  return { text: "", json: {}, warnings: call.flags.global ? [] : [warning] };
}

export async function hookReply({ flags, monitorSchemas }: HookCall, hook: Hook): Promise<Reply> {
  const starting = hook.input.hook_event_name === "SessionStart";
  // With no client named, a person ran `cold-start`, which prints the pack as text.
  const plain = starting && !flags.client;
  const monitors = { schemas: monitorSchemas, handlers: monitorHandlers, sections: monitorSections };
  const { answer, faults } = await runHandlers(hook, flags, monitors);
  const warnings = faults.map((fault) => `opsbot-core: ${fault}`);
  // A client takes both a denial and a wake from the stderr of a hook that exits 2.
  const urgent = answer.deny ?? answer.wake;
  if (urgent) {
    return { text: "", json: answer, warnings: [urgent, answer.context ?? [], warnings].flat(), exit: "denied" };
  }
  // No client shows the stderr of a hook that exits 0, and an agent without its pack should know why.
  const context = starting ? [answer.context, ...warnings].filter(Boolean).join("\n") || undefined : answer.context;
  const output = hookOutput(hook, { ...answer, context });
  return { text: (plain ? context : output && JSON.stringify(output)) ?? "", json: output ?? {}, warnings };
}

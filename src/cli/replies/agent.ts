import { resolve } from "node:path";
import { dispatch, type Handler } from "../../agent/hooks/dispatch.ts";
import { type Client, type Hook, type HookInput, LOOP, parseHookInput } from "../../agent/hooks/input.ts";
import { hookOutput } from "../../agent/hooks/output.ts";
import { recordsStop } from "../../agent/hooks/stop-recorder.ts";
import { gateHandler, howToRead } from "../../agent/reground/gate.ts";
import type { Call, Reply } from "../../command.ts";
import { caller } from "../../state/lock.ts";
import { readOfferedInput } from "../../system/process/offered-input.ts";
import { SECOND } from "../../system/time.ts";
import { monitorHandlers, monitorSections } from "../monitor-parts.ts";

type HookCall = Omit<Call, "flags"> & {
  flags: { client?: Client; global?: boolean; with?: string; idle?: boolean; directory?: string };
};

const MAX_INPUT = 16 << 20;

export async function coldStart(call: HookCall, write: boolean): Promise<Reply> {
  const input = await inputOf(call);
  const hook = hookOf(call, input ?? {}, "SessionStart");
  if (write && (input || call.flags.client)) return runHandlers(call, hook);

  const bot = await call.botOrLastGood();
  const who = { session: hook.input.session_id ?? "", pid: hook.pid };
  if (write) {
    const { path, text } = await (await import("../../agent/reground/cold-start.ts")).writePack(
      bot,
      who,
      monitorSections,
    );
    const notice = `The agent's tools are refused until it has read the pack. ${howToRead(hook.client, path)}`;
    return { text: text.trimEnd(), json: { path, text }, warnings: [notice] };
  }
  const sections = await (await import("../../agent/reground/script-sections.ts")).wakeSections(bot);
  const text = (await import("../../agent/reground/pack.ts")).composePack(bot, who, [
    ...sections,
    ...(await monitorSections(bot)),
  ]);
  return { text: text.trimEnd(), json: { text } };
}

export async function answerHook(call: HookCall, event?: string): Promise<Reply> {
  const input = await inputOf(call);
  // With no terminal there is no idle session to wake, and Claude Code would wait for this hook before it exits.
  if (call.flags.idle && process.env.CLAUDE_CODE_SESSION_ATTENDED === "0") return { text: "", json: {} };
  if (input) return runHandlers(call, hookOf(call, input, event));
  const warning = "opsbot-core: Nothing was judged. A hook takes one JSON object of up to 16 MiB on stdin.";
  return { text: "", json: {}, warnings: call.flags.global ? [] : [warning] };
}

async function runHandlers(call: HookCall, hook: Hook): Promise<Reply> {
  const { directory, client, global } = call.flags;
  const { OPSBOT_ROOT, CLAUDE_PROJECT_DIR } = process.env;
  const folder = resolve(directory || OPSBOT_ROOT || CLAUDE_PROJECT_DIR || hook.input.cwd || ".");
  const starting = hook.input.hook_event_name === "SessionStart";
  // With no client named, this is the command as people know it, which prints the pack.
  const plain = starting && !client;
  const startHandler: Handler = async (event) =>
    starting
      ? (await import("../../agent/reground/cold-start.ts")).startSession(event, plain, monitorSections)
      : undefined;

  const scope = global ? "global" : "project";
  const members = call.flags.with?.split(",") ?? [LOOP];
  const other = { client: hook.client, scope: global ? "project" : "global", root: folder } as const;
  const forLoop = hook.input.hook_event_name === "Stop" ? await recordsStop(members, other) : members.includes(LOOP);
  const { answer, faults } = await dispatch(
    { hook, folder, scope, now: Date.now, forLoop },
    { loop: [gateHandler, startHandler], monitors: monitorHandlers(members) },
  );
  const warnings = faults.map((fault) => `opsbot-core: ${fault}`);
  // A client takes both from the stderr of a hook that exits 2.
  const urgent = answer.deny ?? answer.wake;
  if (urgent) {
    return { text: "", json: answer, warnings: [urgent, answer.context ?? [], warnings].flat(), exit: "denied" };
  }
  // No client shows the stderr of a hook that exits 0, and an agent without its pack should know why.
  const context = starting ? [answer.context, ...warnings].filter(Boolean).join("\n") || undefined : answer.context;
  const output = hookOutput(hook, { ...answer, context });
  return { text: (plain ? context : output && JSON.stringify(output)) ?? "", json: output ?? {}, warnings };
}

async function inputOf(call: HookCall): Promise<HookInput | undefined> {
  return parseHookInput(await readOfferedInput(MAX_INPUT, call.flags.client ? 3 * SECOND : SECOND / 2));
}

function hookOf({ flags }: HookCall, input: HookInput, event: string | undefined): Hook {
  const { session, pid } = caller();
  const client = flags.client ?? (process.env.CODEX_SESSION_ID ? "codex" : "claude");
  return {
    client,
    input: {
      ...input,
      hook_event_name: flags.idle ? "Idle" : (input.hook_event_name ?? event),
      session_id: input.session_id || session,
    },
    // A Codex that Claude Code started has inherited its pid.
    pid: client === "claude" ? pid : "",
  };
}

import { command } from "../../command.ts";
import { answerInput, HOOK_FLAGS } from "../hook-call.ts";

export const commands = [
  command({
    name: "gate check",
    summary: "Judge the tool call on stdin: deny it while the reground pack is unread",
    flags: HOOK_FLAGS,
    example: "gate check --client claude",
    exits: "0 not denied · 1 bad usage, or cannot run · 2 denied",
    run: (call) => answerInput(call, "PreToolUse"),
  }),
];

import { command } from "../../command.ts";
import { answerInput, HOOK_FLAGS } from "../hook-call.ts";

export const commands = [
  command({
    name: "hook event",
    summary: "Record the client's event on stdin",
    flags: { ...HOOK_FLAGS, idle: { help: "this is the background hook that may wake an idle session" } },
    example: "hook event --client claude",
    exits: "0 done · 1 bad usage, or cannot run · 2 denied",
    internal: true,
    run: answerInput,
  }),
];

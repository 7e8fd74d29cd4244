import { command } from "../../command.ts";
import { runAction } from "../../scripts/action.ts";
import { oneLine } from "../../system/text.ts";

const withoutLastNewline = (text: string) => text.replace(/\n$/, "");

export const commands = [
  command({
    name: "action",
    summary: "Run a script of action.d/ with the bot's secrets, and print its output without them",
    args: ["NAME", "[ARG...]"],
    passesOnAfterFirstArg: true,
    example: "action close-ticket 1042 --reason duplicate",
    exits: "0 done · 1 the script failed",
    async run({ args: [name = "", ...args], ...call }) {
      const { ok, ending, stdout, stderr, error } = await runAction(await call.botOrLastGood(), name, args);
      const code = ending.kind === "exit" ? ending.code : null;
      const failure = `action ${oneLine(name)} failed${code === null || error.startsWith("exit ") ? "" : ` with exit ${code}`}`;
      return {
        text: withoutLastNewline(stdout),
        json: { name, ok, code, stdout, stderr, error },
        warnings: [withoutLastNewline(stderr), ok ? "" : `${failure}: ${error}`].filter(Boolean),
        exit: ok ? "done" : "refused",
      };
    },
  }),
];

import { command } from "../../command.ts";
import { Fault } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { completionScript } from "../completion.ts";
import { commandsIn, loadGroups, type Table } from "../load.ts";

/** The table lists this file, so it passes itself in. */
export const commandsFor = (table: Table) => [
  command({
    name: "completion",
    summary: "Print the script that completes commands and flags in a shell",
    args: ["bash|zsh"],
    example: "completion bash",
    async run({ args: [shell = ""] }) {
      if (shell !== "bash" && shell !== "zsh") {
        throw new Fault("unusable", `There is no completion for "${oneLine(shell)}". Choose bash or zsh.`);
      }
      const text = completionScript(shell, commandsIn(await loadGroups(table)));
      return { text, json: text };
    },
  }),
];

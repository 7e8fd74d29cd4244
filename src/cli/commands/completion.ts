import { command } from "../../command.ts";
import { Fault } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { completionScript } from "../completion.ts";
import { commandsIn, loadGroups } from "../load.ts";
import { TABLE } from "../table.ts";

export const commands = [
  command({
    name: "completion",
    summary: "Print the script that completes commands and flags in a shell",
    args: ["bash|zsh"],
    example: "completion bash",
    async run({ args: [shell = ""] }) {
      if (shell !== "bash" && shell !== "zsh") {
        throw new Fault("unusable", `There is no completion for "${oneLine(shell)}". Choose bash or zsh.`);
      }
      const text = completionScript(shell, commandsIn(await loadGroups(TABLE)));
      return { text, json: text };
    },
  }),
];

import { command } from "../../command.ts";
import { Fault } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { asCount } from "../values.ts";

export const logsCommand = command({
  name: "logs",
  summary: "Show the journal of this bot's units",
  flags: {
    follow: { short: "f", help: "go on showing new lines; with --json, one object a line" },
    lines: { short: "n", value: "N", help: "how many past lines (default: 100)" },
  },
  example: "logs -f",
  async run({ flags, json, ...call }) {
    const wanted = { lines: asCount("--lines", flags.lines ?? "100"), follow: flags.follow === true };
    return (await import("../replies/logs.ts")).logsReply(await call.botOrLastGood(), wanted, json);
  },
});

export const completionCommand = command({
  name: "completion",
  summary: "Print the script that completes commands and flags in a shell",
  args: ["bash|zsh"],
  example: "completion bash",
  async run({ args: [shell = ""] }) {
    if (shell !== "bash" && shell !== "zsh") {
      throw new Fault("unusable", `There is no completion for "${oneLine(shell)}". Choose bash or zsh.`);
    }
    const text = (await import("../completion.ts")).completionScript(shell);
    return { text, json: text };
  },
});

import { CHANNELS } from "../../alerts/channels/services.ts";
import { scriptsAt } from "../../scripts/find.ts";
import { DEFAULT_CLIENT } from "../../settings/names.ts";
import { clientIn } from "../../settings/schema.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { editLine } from "../../system/verdict.ts";
import { commitLine, uncommitted } from "./commit.ts";
import type { InitResult } from "./init.ts";
import type { Choices } from "./settings.ts";

/** What the operator has still to do after `init`, each step with its command. */
export function nextSteps(
  { bot, files, secrets }: InitResult,
  client: Choices["client"],
): { why: string; command: string }[] {
  const changed = uncommitted(
    bot,
    files.map(({ path }) => path),
  );
  const paths = [...new Set(changed.map((path) => path.replace(/^(opsbot\.d|\.\w+\/skills\/[^/]+)\/.*/s, "$1")))];
  const steps = [
    scriptsAt(bot.root, "escalate").length === 0 && {
      why: `Add a channel: ${CHANNELS.join(", ")}`,
      command: commandLine(bot, "channel add ntfy"),
    },
    secrets.unset.length > 0 && {
      why: ["Put in the secrets file:", ...secrets.unset.map(({ name, help }) => `  ${name}=… (${help})`)].join("\n"),
      command: editLine(secrets.path),
    },
    paths.length > 0 && { why: "Only committed settings count", command: commitLine(bot, paths, "Set up opsbot") },
    { why: "Let systemd watch over the bot", command: commandLine(bot, "infra install") },
    { why: "Send yourself a test alarm", command: commandLine(bot, "drill") },
    {
      why: "Start the agent. Its client asks you to trust the folder",
      command: commandLine(
        bot,
        client === (clientIn(bot.settings) ?? DEFAULT_CLIENT) ? "start" : `start --client ${client}`,
      ),
    },
    bot.settings.runtime.allow_loop === true && {
      why: "See an item go through the agent",
      command: commandLine(bot, "drill --agent"),
    },
  ];
  return steps.filter((step) => step !== false);
}

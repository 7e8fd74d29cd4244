import { hostname } from "node:os";
import { sendUnlessHeld } from "../../alerts/channels/hold.ts";
import { requireChannel } from "../../alerts/channels/index.ts";
import { sendNotice } from "../../alerts/channels/send.ts";
import { CHANNELS, type Channel } from "../../alerts/channels/services.ts";
import { command, DRY_RUN } from "../../command.ts";
import { Fault } from "../../system/fault.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { readSecrets, secretsPath } from "../../system/secrets.ts";
import { suggestion } from "../../system/suggestion.ts";
import { linesOf, oneLine } from "../../system/text.ts";
import { readInput } from "../input.ts";
import { columns } from "../style.ts";

export const commands = [
  command({
    name: "channel add",
    summary: "Add a script that sends alerts to a chat service or a webhook",
    args: [CHANNELS.join("|")],
    flags: {
      "two-way": { help: "also read the service, and make an operator of whoever sends back a code" },
      operator: { value: "ID", help: "make this sender an operator, with no code; implies --two-way" },
      within: { value: "SPAN", help: "how long to wait for the code (default: 10m); implies --two-way" },
      ...DRY_RUN,
    },
    example: "channel add telegram --two-way",
    exits: "0 added, or already there · 1 another file has its name, or nobody was paired",
    async run(call) {
      const kind = channelIn(call.args);
      const bot = await call.bot();
      const { "two-way": twoWay, operator, within } = call.flags;
      if (twoWay || operator !== undefined || within !== undefined) {
        return (await import("../two-way.ts")).addTwoWay(bot, kind, { operator, within });
      }
      const { path, outcome, secrets } = requireChannel(bot, kind);
      const file = secretsPath(bot.settings.name);
      const { values } = readSecrets(bot.settings.name);
      const missing = secrets.filter(({ name }) => !values[name]);
      const rows = missing.map(({ name, help }) => [`${name}=…`, `# ${help}`]);
      const lines = [
        `${outcome === "present" ? "already there" : bot.readOnly ? "would add" : "added"} · ${path}`,
        ...(rows.length > 0 ? [`Put this in ${file}, with mode 0600:`, ...columns(rows, "  ")] : []),
        `Commit the script, and prove it with: ${commandLine(bot, "drill")}`,
      ];
      return {
        text: lines.join("\n"),
        json: { path, outcome, secrets_file: file, missing: missing.map(({ name }) => name) },
      };
    },
  }),
  command({
    name: "channel send",
    summary: "Send the message on stdin, with the variables of an escalation script",
    args: [CHANNELS.join("|")],
    example: "channel send slack",
    exits: "0 sent · 75 failed for now · 78 failed for good",
    internal: true,
    async run(call) {
      const kind = channelIn(call.args);
      const { env } = process;
      if (!env.OPSBOT_NAME) {
        throw new Fault("unusable", '"channel send" is for escalation scripts. To send by hand, use "escalate".');
      }
      const notice = {
        event: env.OPSBOT_EVENT ?? "alert",
        incident: env.OPSBOT_INCIDENT ?? "",
        cause: env.OPSBOT_CAUSE ?? "",
        bot: env.OPSBOT_NAME,
        host: hostname(),
        text: await readInput(2 << 20),
        // Another service's ids mean nothing here.
        ...(env.OPSBOT_CHANNEL === kind && {
          conversation: env.OPSBOT_CONVERSATION || undefined,
          thread: env.OPSBOT_THREAD || undefined,
        }),
        choices: env.OPSBOT_CHOICES ? linesOf(env.OPSBOT_CHOICES) : undefined,
      };
      // The message may be about a broken repository, so it is sent without one too.
      const repo = await call.repo().catch(() => undefined);
      const sent = await (repo ? sendUnlessHeld(repo, kind, notice, env) : sendNotice(kind, notice, env));
      if (sent.outcome === "sent") return { text: "", json: sent };
      const failed = { text: "", json: sent, warnings: [sent.error] };
      // Node ignores proxy variables. On any exit but 75 and 78 the script tries curl, which obeys them.
      const proxy = env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.all_proxy || env.ALL_PROXY;
      // curl sends only the gist, and nobody may approve what they have not seen whole.
      if (sent.outcome === "unreachable" && proxy && !notice.choices) return { ...failed, exit: "unusable" };
      return { ...failed, exit: sent.outcome === "permanent" ? "permanent" : "passing" };
    },
  }),
];

function channelIn([word = ""]: string[]): Channel {
  const kind = CHANNELS.find((each) => each === word);
  if (kind) return kind;
  const hint = suggestion(word, CHANNELS);
  throw new Fault("unusable", `Unknown channel "${oneLine(word)}".${hint} Choose from ${CHANNELS.join(", ")}.`);
}

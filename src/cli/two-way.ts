// `channel add KIND --two-way`. It is apart from the command's row, which every alert loads.
import { checkService } from "../../monitors/chat/doctor/index.ts";
import { listen } from "../../monitors/chat/watch.ts";
import { MONITORS } from "../../monitors/index.ts";
import { refuseInAgentSession } from "../agent/refuse-in-session.ts";
import { renewChannel } from "../alerts/channels/index.ts";
import { type Channel, SERVICES } from "../alerts/channels/services.ts";
import { sendReply } from "../alerts/replies.ts";
import { NOTHING_CHANGED, type Reply } from "../command.ts";
import type { Sender } from "../operator/chat/challenge.ts";
import { commitLine, uncommitted } from "../operator/init/commit.ts";
import { addMonitor, scriptsOf } from "../operator/monitors.ts";
import { addOperator, workingOperators } from "../operator/two-way/operators.ts";
import { keepTelegramChat, pair } from "../operator/two-way/pair.ts";
import { twoWaySecrets } from "../operator/two-way/secrets.ts";
import { SETTINGS_FILE } from "../settings/schema.ts";
import type { Bot } from "../state/bot/open.ts";
import { Fault } from "../system/fault.ts";
import { commandLine } from "../system/launcher/command-line.ts";
import { readSecrets, secretsPath } from "../system/secrets.ts";
import { oneLine } from "../system/text.ts";
import { duration } from "../system/time.ts";
import { print } from "./output.ts";
import { columns } from "./style.ts";
import { asSpan } from "./values.ts";

const MONITOR = "opsbot.d/monitor.d/chat";

/** Where the code is to be sent, and what may have kept it away. */
const PLACES: Partial<Record<Channel, { place: string; hint?: string }>> = {
  telegram: { place: "to the bot on Telegram", hint: "In a group, the bot must be an admin to get it." },
  ntfy: { place: "to the topic of NTFY_COMMAND_URL" },
  slack: { place: "in the Slack channel" },
  discord: { place: "in the Discord channel", hint: "The app needs its Message Content Intent to see it." },
};

/** With an `operator`, nobody is asked for a code, and the service is not contacted. */
export async function addTwoWay(
  bot: Bot,
  kind: Channel,
  flags: { operator?: string; within?: string },
): Promise<Reply> {
  if (!PLACES[kind]) {
    throw new Fault("unusable", `A ${kind} cannot be read. Have a script of yours pass messages to "chat receive".`);
  }
  const id = flags.operator === undefined ? undefined : idIn(kind, flags.operator);
  const limit = asSpan("--within", flags.within ?? "10m");
  refuseInAgentSession(bot, "channel add --two-way");
  // For its error, which must come before anything is written or a code is sent.
  workingOperators(bot);

  const { path, outcome } = renewChannel(bot, kind);
  const added = bot.readOnly ? "would add" : "added";
  const hasMonitor = scriptsOf(bot, "chat").length > 0;
  if (!hasMonitor && !bot.readOnly) addMonitor(bot, MONITORS, "chat");
  const lines = [
    `${outcome === "present" ? "already there" : added} · ${path}`,
    `${hasMonitor ? "already there" : added} · ${MONITOR}`,
  ];
  const file = secretsPath(bot.settings.name);
  const { values, problems } = readSecrets(bot.settings.name);
  const missing = twoWaySecrets(kind, id === undefined).filter(({ name }) => !values[name]);
  const json = { path, outcome, secrets_file: file, missing: missing.map(({ name }) => name), monitor: MONITOR };
  const unpaired = (...more: string[]) => ({ text: [...lines, ...more].join("\n"), json: { ...json, operator: null } });

  if (missing.length > 0) {
    const token = kind === "ntfy" && !values.NTFY_TOKEN ? (SERVICES.ntfy.optional ?? []) : [];
    const rows = [...missing, ...token].map(({ name, help }) => [`${name}=…`, `# ${help}`]);
    lines.push(`Put this in ${file}, with mode 0600:`, ...columns(rows, "  "));
  }
  if (id === undefined && bot.readOnly) return unpaired("would pair you by a code", NOTHING_CHANGED);
  if (id === undefined && missing.length > 0) {
    return { ...unpaired("Then run this command again, to pair."), warnings: problems, exit: "refused" };
  }

  const sender = id === undefined ? await pairByCode(bot, kind, limit) : undefined;
  const operator = `${kind}:${sender?.from ?? id}`;
  const isNew = addOperator(bot, operator);
  lines.push(`${isNew ? added : "already there"} · ${operator} in chat.operators`);
  if (sender) lines.push(...keepTelegramChat(bot, sender).map((name) => `added · ${name} in ${file}`));
  return {
    text: [...lines, ...(bot.readOnly ? [NOTHING_CHANGED] : nextSteps(bot, kind, path))].join("\n"),
    json: { ...json, operator },
    warnings: sender ? await greet(bot, sender) : [],
  };
}

/** A name would be taken into the settings, and then never match a sender. */
function idIn(kind: Channel, given: string): string {
  const id = given.replace(`${kind}:`, "");
  const [shape, what] =
    kind === "ntfy"
      ? [/^[\w-]+$/, "the name of the command topic"]
      : kind === "slack"
        ? [/^[UW][A-Z\d]+$/, "a member id, such as U012AB3CD"]
        : [/^\d+$/, "a user's number"];
  if (shape.test(id)) return id;
  throw new Fault("unusable", `--operator cannot be "${oneLine(given)}". Give ${what}, or pair with --two-way.`);
}

async function pairByCode(bot: Bot, kind: Channel, limit: number): Promise<Sender> {
  const { verdict, detail, fix } = await checkService(bot, kind);
  if (verdict !== "yes") throw new Fault("refused", `Not paired: ${detail}.${fix ? `\n  fix: ${fix}` : ""}`);
  const { place, hint = "" } = PLACES[kind] ?? {};
  const sender = await pair(bot, {
    channel: kind,
    limit,
    show: (text) =>
      print(`Within ${duration(limit)}, send this ${place}. Whoever does commands the bot.\n\n  ${text}\n`, 2),
    listen: (signal) => listen(bot, () => [kind], signal),
  });
  if (sender) return sender;
  throw new Fault("refused", `Not paired: the code did not come within ${duration(limit)}. ${hint}`.trim());
}

/** Gives a warning for each script that failed to send it. */
async function greet(bot: Bot, { channel, conversation, thread }: Sender): Promise<string[]> {
  const text = 'Paired. Finish the steps in the terminal, then send "help".';
  const { attempts } = await sendReply(bot, { channel, conversation, thread }, text);
  return attempts.flatMap(({ script, failure }) =>
    failure ? `${oneLine(script)} could not send the greeting: ${failure.error}` : [],
  );
}

function nextSteps(bot: Bot, kind: Channel, script: string): string[] {
  const changed = uncommitted(bot, [SETTINGS_FILE, script, MONITOR]);
  const commit = changed.length > 0 ? [commitLine(bot, changed, `Take commands from ${SERVICES[kind].title}`)] : [];
  const steps = [...commit, commandLine(bot, "infra install"), commandLine(bot, "drill")];
  return ["Next:", ...steps.map((step) => `  ${step}`)];
}

import { isatty } from "node:tty";
import { CHANNELS, type Channel } from "../../alerts/channels/index.ts";
import type { Reply } from "../../command.ts";
import { editLine } from "../../operator/doctor/check.ts";
import { commitLine, uncommitted } from "../../operator/init/commit.ts";
import { type Initialised, init } from "../../operator/init/init.ts";
import {
  type Choices,
  defaultChoices,
  existingSettings,
  nameFault,
  unattendedLacks,
} from "../../operator/init/settings.ts";
import { scriptsAt } from "../../scripts/find.ts";
import { clientIn } from "../../settings/client.ts";
import { SETTINGS_FILE, type Settings } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { type Ask, converse } from "../ask.ts";
import { columns, paint } from "../style.ts";
import { codexAdvice } from "./hook.ts";

type Given = Partial<Choices> & { channel?: Channel | "none"; yes?: boolean };

export async function initReply(repo: Repo, flags: Given): Promise<Reply> {
  for (const key of ["name", "agent"] as const) {
    const value = flags[key];
    const fault = value !== undefined && nameFault(key, value);
    if (fault) throw new Fault("unusable", `--${key} cannot be "${oneLine(value)}": it ${fault}.`);
  }
  const existing = await existingSettings(repo);
  const settled = existing ? choicesIn(existing) : {};
  const given = { ...flags, ...settled, client: flags.client ?? settled.client };
  const asking = !flags.yes && isatty(0) && isatty(2);
  const { channel, ...choices } = await (asking
    ? converse((ask) => choose(repo, given, ask))
    : choose(repo, { unattended: false, ...given }, async (_, fallback) => fallback));

  const done = await init(repo, choices, channel === "none" ? undefined : channel);
  const { bot, files, secrets, problems } = done;
  const next = nextSteps(done, choices.client);
  const lines = [
    ...columns(files.map(({ state, path }) => [state, oneLine(path)])),
    ...(choices.client === "codex" ? codexAdvice(bot) : []),
    "",
    "Next:",
    ...next.flatMap(({ why, command }) => [paint("dim", why.replace(/^/gm, "  # ")), `  ${command}`]),
  ];
  const overruled = (["name", "agent", "adapter", "client"] as const)
    .filter((key) => flags[key] && settled[key] && flags[key] !== settled[key])
    .map((key) => `${SETTINGS_FILE} was kept, and its ${key} is "${settled[key]}". Edit it to change that.`);
  const lacks = flags.unattended ? unattendedLacks(repo, choices.client) : [];
  const attended = `${SETTINGS_FILE} was kept. To run unattended, add these, commit, and run init again:`;
  const silent =
    scriptsAt(repo.root, "escalate").length === 0 ? ["With no channel, nobody can be told of trouble."] : [];
  return {
    text: lines.join("\n"),
    json: { name: bot.settings.name, files, secrets, next },
    warnings: [...overruled, ...(lacks.length > 0 ? [[attended, ...lacks].join("\n  ")] : []), ...problems, ...silent],
  };
}

function choicesIn(settings: Settings): Partial<Choices> {
  const { name, runtime } = settings;
  return { name, agent: runtime.agent, adapter: runtime.adapter, client: clientIn(settings), unattended: false };
}

async function choose(repo: Repo, given: Given, ask: Ask): Promise<Choices & Pick<Given, "channel">> {
  const pick = async <T extends string>(question: string, options: readonly T[], fallback: T) =>
    (await ask(`${question} (${options.join(", ")})`, fallback, (answer) =>
      options.some((option) => option === answer) ? undefined : `must be one of ${options.join(", ")}`,
    )) as T;
  const usual = defaultChoices(repo);
  const name = given.name ?? (await ask("The bot's name", usual.name, (answer) => nameFault("name", answer)));
  const client = given.client ?? (await pick("Its agent's client", ["claude", "codex"], usual.client));
  const adapter = given.adapter ?? (await pick("Where the agent runs", ["tmux", "herdr"], usual.adapter));
  const agent = given.agent ?? (await ask(`Its name in ${adapter}`, name, (answer) => nameFault("agent", answer)));
  const reachable = scriptsAt(repo.root, "escalate").length > 0;
  const kinds = [...CHANNELS, "none" as const];
  const channel = given.channel ?? (reachable ? "none" : await pick("Where to tell you of trouble", kinds, "none"));
  const alone = "Run unattended: restart the agent, and allow it the loop's commands";
  const unattended = given.unattended ?? (await pick(alone, ["yes", "no"], "yes")) === "yes";
  return { name, client, adapter, agent, channel, restart: given.restart, unattended };
}

function nextSteps(
  { bot, files, secrets }: Initialised,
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
      command: commandLine(bot, client === (clientIn(bot.settings) ?? "claude") ? "start" : `start --client ${client}`),
    },
    bot.settings.runtime.allow_loop === true && {
      why: "See an item go through the agent",
      command: commandLine(bot, "drill --agent"),
    },
  ];
  return steps.filter((step) => step !== false);
}

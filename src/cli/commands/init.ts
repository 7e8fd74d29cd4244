import { isatty } from "node:tty";
import { CHANNELS, type Channel } from "../../alerts/channels/services.ts";
import { CLIENTS } from "../../clients/index.ts";
import { command, type Reply } from "../../command.ts";
import { init } from "../../operator/init/init.ts";
import { nextSteps } from "../../operator/init/next-steps.ts";
import {
  type Choices,
  defaultChoices,
  existingSettings,
  missingUnattended,
  nameFault,
} from "../../operator/init/settings.ts";
import { scriptsAt } from "../../scripts/find.ts";
import { CLIENT_NAMES, RUNTIME_NAMES } from "../../settings/names.ts";
import { clientIn, SETTINGS_FILE, type Settings } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import type { Repo } from "../../system/git/repo.ts";
import { oneLine } from "../../system/text.ts";
import { type Ask, converse } from "../ask.ts";
import { columns, paint } from "../style.ts";

type Given = Partial<Choices> & { channel?: Channel | "none"; yes?: boolean };

export const commands = [
  command({
    name: "init",
    summary: "Turn this git repository into a bot, overwriting nothing",
    flags: {
      name: { value: "NAME", help: "the bot's name (default: from the folder's)" },
      agent: { value: "NAME", help: "the agent's name in tmux or herdr (default: the bot's)" },
      channel: {
        value: "KIND",
        choices: [...CHANNELS, "none"],
        help: `where to tell you of trouble: ${CHANNELS.join(", ")} or none`,
      },
      adapter: { value: "NAME", choices: RUNTIME_NAMES, help: "herdr (the default if it is on PATH) or tmux" },
      client: {
        value: "CLIENT",
        choices: CLIENT_NAMES,
        help: "claude or codex (the default if only it is on PATH)",
      },
      unattended: { help: "turn on all that a bot needs with nobody there (the default answer on a terminal)" },
      restart: { help: "have the units start the agent whenever it is gone, after a reboot too" },
      yes: { short: "y", help: "ask nothing, and take the defaults" },
    },
    example: "init --unattended --name ops --channel slack --yes",
    exits: "0 done · 1 cancelled, or a file that is there cannot be parsed",
    run: async (call) => initReply(await call.repo(), call.flags),
  }),
];

async function initReply(repo: Repo, flags: Given): Promise<Reply> {
  for (const key of ["name", "agent"] as const) {
    const value = flags[key];
    const fault = value !== undefined && nameFault(key, value);
    if (fault) throw new Fault("unusable", `--${key} cannot be "${oneLine(value)}": it ${fault}.`);
  }
  const existing = await existingSettings(repo);
  const stored = existing ? choicesIn(existing) : {};
  const given = { ...flags, ...stored, client: flags.client ?? stored.client };
  const asking = !flags.yes && isatty(0) && isatty(2);
  const { channel, ...choices } = await (asking
    ? converse((ask) => choose(repo, given, ask))
    : choose(repo, { unattended: false, ...given }, async (_, fallback) => fallback));

  const done = await init(repo, choices, channel === "none" ? undefined : channel);
  const { bot, files, secrets, problems } = done;
  const next = nextSteps(done, choices.client);
  const lines = [
    ...columns(files.map(({ state, path }) => [state, oneLine(path)])),
    ...CLIENTS[choices.client].launch.advice(bot),
    "",
    "Next:",
    ...next.flatMap(({ why, command }) => [paint("dim", why.replace(/^/gm, "  # ")), `  ${command}`]),
  ];
  const ignoredFlags = (["name", "agent", "adapter", "client"] as const)
    .filter((key) => flags[key] && stored[key] && flags[key] !== stored[key])
    .map((key) => `${SETTINGS_FILE} was kept, and its ${key} is "${stored[key]}". Edit it to change that.`);
  const missing = flags.unattended ? missingUnattended(repo, { ...choices, name: bot.settings.name }) : [];
  const addThese = `${SETTINGS_FILE} was kept. To run unattended, add these, commit, and run init again:`;
  const noChannel =
    scriptsAt(repo.root, "escalate").length === 0 ? ["With no channel, nobody can be told of trouble."] : [];
  return {
    text: lines.join("\n"),
    json: { name: bot.settings.name, files, secrets, next },
    warnings: [
      ...ignoredFlags,
      ...(missing.length > 0 ? [[addThese, ...missing].join("\n  ")] : []),
      ...(choices.unattended && !choices.home ? ["HEAD is detached, so no home_branch was written."] : []),
      ...problems,
      ...noChannel,
    ],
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
  const defaults = defaultChoices(repo);
  const name = given.name ?? (await ask("The bot's name", defaults.name, (answer) => nameFault("name", answer)));
  const client = given.client ?? (await pick("Its agent's client", CLIENT_NAMES, defaults.client));
  const adapter = given.adapter ?? (await pick("Where the agent runs", RUNTIME_NAMES.toReversed(), defaults.adapter));
  const agent = given.agent ?? (await ask(`Its name in ${adapter}`, name, (answer) => nameFault("agent", answer)));
  const hasChannel = scriptsAt(repo.root, "escalate").length > 0;
  const kinds = [...CHANNELS, "none" as const];
  const channel = given.channel ?? (hasChannel ? "none" : await pick("Where to tell you of trouble", kinds, "none"));
  const question = "Run unattended: restart the agent, and allow it the loop's commands";
  const unattended = given.unattended ?? (await pick(question, ["yes", "no"], "yes")) === "yes";
  return { name, client, adapter, agent, channel, restart: given.restart, unattended, home: defaults.home };
}

import {
  BadVariable,
  type Bot,
  commandLine,
  editLine,
  no,
  oneLine,
  readSecrets,
  redact,
  SECOND,
  scriptsOf,
  secretsPath,
  unsure,
  type Variables,
  type Verdict,
  yes,
} from "../../../src/monitor-api.ts";
import { SOURCES } from "../services/index.ts";
import { ReadFailure, type Source } from "../source.ts";
import { watchedNames } from "../watch.ts";
import { checkNtfy } from "./ntfy.ts";
import { checkTelegram } from "./telegram.ts";

const TIME_LIMIT = 15 * SECOND;

/** Whether an operator's message can reach the bot. A bot with one-way chat has no such checks. */
export async function chatVerdicts(bot: Bot): Promise<Verdict[]> {
  const names = watchedNames(bot);
  const { operators } = bot.settings.chat;
  if (scriptsOf(bot, "chat").length === 0) {
    // A script of the bot's own may read a service, through `chat receive`. An empty list of channels says so.
    const fix = commandLine(bot, "monitor add chat");
    return names.map((name) => no(`nothing reads ${name}, as the chat monitor is not added`, fix));
  }
  if (names.length === 0) {
    const fix = `Pair with: ${commandLine(bot, "channel add KIND --two-way")}`;
    return [no("the chat monitor reads nothing, as it has no service with an operator", fix)];
  }
  const verdicts = names.map(async (name) =>
    operators.some((operator) => operator.startsWith(`${name}:`))
      ? await checkService(bot, name, operators)
      : no(`chat.operators names nobody on ${name}`, commandLine(bot, `channel add ${name} --two-way`)),
  );
  return await Promise.all(verdicts);
}

/** Asks the service itself, and neither sends nor takes a message. Before pairing there are no `operators` to check. */
export async function checkService(bot: Bot, name: string, operators?: readonly string[]): Promise<Verdict> {
  const source = SOURCES[name];
  if (!source) return unsure(`${name} is no service that the chat monitor reads`);
  const secrets = readSecrets(bot.settings.name);
  const [variables, edit] = [secrets.values, editLine(secretsPath(bot.settings.name))];
  const unset = source.secrets.filter((secret) => !variables[secret]);
  if (unset.length > 0) return no(`reading ${source.title} needs ${unset.join(" and ")} in the secrets file`, edit);
  const signal = AbortSignal.timeout(TIME_LIMIT);
  try {
    if (name === "telegram") return await checkTelegram(variables, signal);
    if (name === "ntfy") return await checkNtfy(variables, signal, operators);
    return await checkHistory(source, variables, bot.now(), signal);
  } catch (error) {
    if (!(error instanceof ReadFailure || error instanceof BadVariable)) throw error;
    const cause = oneLine(redact(error.message, secrets), 400);
    if (error instanceof BadVariable) return no(cause, edit);
    if (error.kind === "passing") return unsure(cause);
    const check = `Check ${source.secrets.join(" and ")} in ${secretsPath(bot.settings.name)}.`;
    return no(cause, `${check} ${source.advice ?? ""}`.trim());
  }
}

/** Reading a channel's history takes nothing from the monitor. */
async function checkHistory(source: Source, variables: Variables, now: number, signal: AbortSignal): Promise<Verdict> {
  for await (const _ of source.read(source.startAt(now), variables, signal)) break;
  return yes(`${source.title} lets the bot read its channel`);
}

import { type Bot, Fault, isWell, readSecrets, readStatus, redact, secretsPath } from "../../src/monitor-api.ts";
import type { Options } from "./options.ts";
import { ping } from "./ping.ts";

/** Tells the service how the bot stands. Telling it of trouble is a job done, or the probe would be trouble itself. */
export async function report(bot: Bot, { when_unhealthy, receipt }: Options): Promise<string> {
  const secrets = readSecrets(bot.settings.name);
  const where = `DEADMAN_URL in ${secretsPath(bot.settings.name)}`;
  const given = secrets.values.DEADMAN_URL;
  if (!given) throw new Fault("refused", [`There is no ping URL. Set ${where}.`, ...secrets.problems].join(" "));
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Fault("refused", `${where} is not an http or https URL without a login. Correct it.`);
  }

  const status = await readStatus(bot);
  const well = isWell(status) && status.details?.messages.stuck === 0;
  // Titles only: the details can quote items and logs, and this goes to a third party.
  const titles = status.concerns.filter(({ level }) => level !== "warning").map(({ title }) => title);
  const summary = redact([`${status.name} is ${status.verdict}`, ...titles].join("; "), secrets);
  if (!well && when_unhealthy === "silent") return `no ping · ${summary}`;
  if (!well) url.pathname = `${url.pathname.replace(/\/+$/, "")}/fail`;

  const failure = await ping(url, summary, receipt);
  if (failure) throw new Fault("refused", `The ping was not taken: ${failure}. Check the service, and ${where}.`);
  return `pinged${well ? "" : " /fail"} · ${summary}`;
}

import { discord } from "./kinds/discord.ts";
import { ntfy } from "./kinds/ntfy.ts";
import { slack } from "./kinds/slack.ts";
import { telegram } from "./kinds/telegram.ts";
import { webhook } from "./kinds/webhook.ts";
import type { Notice, Secret, Service, Variables } from "./service.ts";

export const CHANNELS = ["slack", "discord", "telegram", "ntfy", "webhook"] as const;

export type Channel = (typeof CHANNELS)[number];

export const SERVICES: Record<Channel, Service> = { slack, discord, telegram, ntfy, webhook };

/** Whether a text arrives uncut on every service. */
export function fitsInChat(text: string): boolean {
  return CHANNELS.every((kind) => SERVICES[kind].fits(text));
}

/** A webhook is used wherever one is set, except to answer in a conversation, which only the bot's token can do. */
export function serviceFor(
  kind: Channel,
  variables: Variables,
  { conversation }: Pick<Notice, "conversation"> = {},
): Service {
  const service = SERVICES[kind];
  const isSet = ({ name }: Secret) => Boolean(variables[name]);
  const { asBot } = service;
  if (!asBot?.secrets.some(isSet)) return service;
  return !service.secrets.every(isSet) || (conversation && asBot.secrets.every(isSet)) ? asBot : service;
}

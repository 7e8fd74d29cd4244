import { discord } from "./kinds/discord.ts";
import { ntfy } from "./kinds/ntfy.ts";
import { slack } from "./kinds/slack.ts";
import { telegram } from "./kinds/telegram.ts";
import { webhook } from "./kinds/webhook.ts";
import type { Service } from "./service.ts";

export const CHANNELS = ["slack", "discord", "telegram", "ntfy", "webhook"] as const;

export type Channel = (typeof CHANNELS)[number];

export const SERVICES: Record<Channel, Service> = { slack, discord, telegram, ntfy, webhook };

/** Whether a text arrives uncut on every service. */
export function fitsInChat(text: string): boolean {
  return CHANNELS.every((kind) => SERVICES[kind].fits(text));
}

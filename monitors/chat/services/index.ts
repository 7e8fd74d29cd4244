import type { Source } from "../source.ts";
import { discord } from "./discord.ts";
import { ntfy } from "./ntfy.ts";
import { slack } from "./slack.ts";
import { telegram } from "./telegram.ts";

/** By the name of the channel. */
export const SOURCES: Record<string, Source> = { telegram, slack, discord, ntfy };

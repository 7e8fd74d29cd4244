import type { Source } from "../source.ts";
import { ntfy } from "./ntfy.ts";
import { telegram } from "./telegram.ts";

/** By the name of the channel. */
export const SOURCES: Record<string, Source> = { telegram, ntfy };

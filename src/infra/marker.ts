import * as z from "zod/mini";
import { parseJson } from "../system/text.ts";

const schema = z.object({
  bot: z.string(),
  root: z.string(),
  launcher: z.string(),
  /** A watcher's script. A change to the script is thereby a change to the unit. */
  digest: z.optional(z.string()),
});

/** The comment in a unit that says whose it is. */
export type Marker = z.output<typeof schema>;

const PREFIX = "# opsbot-core: ";

export function markerLine(marker: Marker): string {
  return PREFIX + JSON.stringify(marker);
}

export function markerIn(text: string): Marker | undefined {
  const line = text.split("\n").find((each) => each.startsWith(PREFIX));
  return line === undefined ? undefined : schema.safeParse(parseJson(line.slice(PREFIX.length))).data;
}

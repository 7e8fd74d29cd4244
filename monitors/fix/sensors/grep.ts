import { oneLine } from "../../../src/monitor-api.ts";
import type { Sensor, Signal } from "../contracts.ts";
import { requirePaths } from "./paths.ts";

export interface GrepMatch {
  file: string;
  line: number;
  content: string;
}

export interface GrepOptions {
  /** A regular expression, or plain text. */
  pattern: string | RegExp;
  /** By default the whole repository. */
  paths?: readonly string[];
  message?: string | ((match: GrepMatch) => string);
  priority?: Signal["priority"];
}

/** One signal for each line that matches. */
export function grep({ pattern, paths = ["."], message, priority }: GrepOptions): Sensor<GrepMatch> {
  if (!pattern) throw new Error("sensors.grep needs a pattern.");
  requirePaths("grep", paths);
  const word = message ?? (({ content }: GrepMatch) => `Matches ${String(pattern)}: ${oneLine(content)}`);
  return async (repo) =>
    (await repo.grep(pattern, paths)).map((match) => ({
      location: { file: match.file, line: match.line },
      message: typeof word === "string" ? word : word(match),
      priority,
      data: match,
    }));
}

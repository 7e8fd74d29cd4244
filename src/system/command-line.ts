import { launcher } from "./package.ts";
import { shellQuote } from "./text.ts";

/** A follow-up command that works as printed, from any folder and with nothing on PATH. */
export function commandLine(repo: { root: string }, words: string): string {
  return `${shellQuote(launcher)} -C ${shellQuote(repo.root)} ${words}`;
}

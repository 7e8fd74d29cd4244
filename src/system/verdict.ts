import { messageOf } from "./fault.ts";
import type { Repo } from "./git/repo.ts";
import { commandLine } from "./launcher/command-line.ts";
import { shellQuote } from "./shell-quote.ts";

export interface Check {
  name: string;
  verdict: "yes" | "no" | "could-not-tell";
  detail: string;
  /** A shell command, unless it is a sentence. */
  fix?: string;
}

export type Answer = Omit<Check, "name">;

export const yes = (detail: string): Answer => ({ verdict: "yes", detail });
export const no = (detail: string, fix?: string): Answer => ({ verdict: "no", detail, fix });
export const unsure = (detail: string, fix?: string): Answer => ({ verdict: "could-not-tell", detail, fix });

export const editLine = (path: string): string => `\${EDITOR:-vi} ${shellQuote(path)}`;

export const allowLoopFix = (repo: Repo): string =>
  `Set runtime.allow_loop to true, commit it, and run: ${commandLine(repo, "hook install")}`;

/** A check that breaks could not tell, and stops none of the others. */
export async function checking(
  name: string,
  ask: () => Answer | Answer[] | Promise<Answer | Answer[]>,
): Promise<Check[]> {
  try {
    return [await ask()].flat().map((answer) => ({ name, ...answer }));
  } catch (error) {
    return [{ name, ...unsure(messageOf(error)) }];
  }
}

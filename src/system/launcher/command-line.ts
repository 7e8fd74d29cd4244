import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import which from "which";
import { launcher } from "../package.ts";
import { shellQuote } from "../shell-quote.ts";
import { calledLauncher } from "./lasting.ts";

/** The commands that a hint may give the agent. Its allow rules name the launcher by its path. */
const FOR_THE_AGENT = /^(cycle|check|items|escalate|reply|emit|gate|cold-start|tests|review)\b/;

/** A follow-up command that works as printed, from any folder. */
export function commandLine(repo: { root: string }, words: string): string {
  const program = FOR_THE_AGENT.test(words) ? shellQuote(calledLauncher()) : programName();
  return `${program} -C ${shellQuote(repo.root)} ${words}`;
}

/** How the operator runs us: by the short name if their PATH leads to this copy, or else by the path. */
export function programName(): string {
  // npm and npx put a project's programs on PATH only for as long as they run.
  const all = which.sync("opsbot-core", { all: true, nothrow: true }) ?? [];
  const found = all.find((path) => isAbsolute(path) && !path.endsWith("/.bin/opsbot-core"));
  return found && realpathSync.native(found) === launcher ? "opsbot-core" : shellQuote(calledLauncher());
}

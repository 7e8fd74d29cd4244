import { relative } from "node:path";
import { isOnPath } from "../../infra/variables.ts";
import { awayFromHome } from "../../scripts/away.ts";
import { firstLine, startFault } from "../../scripts/failure.ts";
import { entriesAt, POINTS, type Point, type Script, scriptsAt } from "../../scripts/find.ts";
import { installation } from "../../state/installation.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { count, oneLine } from "../../system/text.ts";
import { type Answer, editLine, no, unsure, yes } from "../../system/verdict.ts";

export function scriptsAnswers(repo: Repo): Answer[] {
  if (awayFromHome(repo)) return [unsure("it needs the home branch")];
  const entries = (Object.keys(POINTS) as Point[]).flatMap((point) => entriesAt(repo.root, point));
  const faults = entries.flatMap((script) => faultsOf(repo, script));
  if (faults.length === 0 && scriptsAt(repo.root, "heartbeat").length === 0) {
    return [no("opsbot.d/heartbeat.d/ has no script, so the loop has no input", commandLine(repo, "init --yes"))];
  }
  return faults.length > 0
    ? faults
    : [yes(`${count(entries.filter(({ skipped }) => !skipped).length, "script")} can run`)];
}

function faultsOf(repo: Repo, { path, source = path, skipped }: Script): Answer[] {
  const fault = (why: string, fix: string) => no(`${oneLine(relative(repo.root, path))}: ${why}`, fix);
  if (skipped === "broken link")
    return [fault("it links to nothing; restore that, or remove it", `rm ${shellQuote(path)}`)];
  if (skipped && skipped !== "not executable") return [];
  const line = firstLine(path);
  // A note beside the scripts is not meant to run.
  if (skipped && !line.includes("#!") && /\.\w+$|\/README$/.test(path) && !path.endsWith(".sh")) return [];

  const file = shellQuote(source);
  const unstartable = startFault(path) ?? missingFromPath(repo, line);
  const misSaved = line.startsWith("\uFEFF") || line.endsWith("\r");
  const repair = misSaved
    ? String.raw`sed -i '1s/^\xEF\xBB\xBF//; s/\r$//' ${file}`
    : `Install it, or name another in the first line: ${editLine(source)}`;
  return [
    ...(skipped ? [fault("it is not executable, so it is skipped", `chmod +x ${file}`)] : []),
    ...(unstartable ? [fault(unstartable, repair)] : []),
  ];
}

function missingFromPath(repo: Repo, line: string): string | undefined {
  const program = /^#!\s*\S*\/env\s+(?:-S\s+)?(\w[\w.+-]*)(?:\s|$)/.exec(line)?.[1];
  if (!program || isOnPath(program, installation.read(repo)?.environment.PATH)) return undefined;
  return `its interpreter ${program} is not on the bot's PATH`;
}

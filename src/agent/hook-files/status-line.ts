import { join } from "node:path";
import * as z from "zod/mini";
import { CLIENTS } from "../../clients/index.ts";
import { readText } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";
import { execLauncher } from "./entries.ts";
import { readHookFile, rewrite } from "./file.ts";
import { removeValue, setValue } from "./json-edit.ts";
import { clientFolder, hookFilePath, type Target } from "./target.ts";

const schema = z.object({ statusLine: z.looseObject({ command: z.optional(z.unknown()) }) });

/** In seconds. Without it, the line stands still while the session is idle. */
const REFRESH = 5;

/**
 * Puts our command with these words in the client's status line, or takes it out, and gives lines that say so. A line
 * of the user's is never touched, nor hidden by ours.
 */
export function setStatusLine(target: Target, words: string, wanted: boolean, dryRun = false): string[] {
  if (!CLIENTS[target.client].hooks.hasStatusLine) return [];
  const file = hookFilePath(target);
  const { bom, text } = readHookFile(file);
  const isOurs = (command: unknown) => wordsOf(command) === words;
  const theirs = [file, ...othersBeside(target)].find((path) => {
    const line = lineIn(readText(path) ?? "");
    return line && !isOurs(line.command);
  });
  const save = (edited: string, verb: string) => {
    if (!dryRun) rewrite(file, bom + edited);
    return [`${verb} the status line in ${file}`];
  };

  const present = lineIn(text);
  if (wanted && !theirs) {
    const command = `${execLauncher(target)} ${words}`;
    if (present?.command === command) return [];
    const line = { type: "command", refreshInterval: REFRESH, ...present, command };
    return save(setValue(text, ["statusLine"], line), "set");
  }
  return [
    ...(isOurs(present?.command) ? save(removeValue(text, ["statusLine"]), "removed") : []),
    ...(wanted ? [`kept your own status line in ${theirs}`] : []),
  ];
}

/** The words of our command in the target's status line, if it has one. */
export function statusLineWords(target: Target): string | undefined {
  return wordsOf(lineIn(readHookFile(hookFilePath(target)).text)?.command);
}

function wordsOf(command: unknown): string | undefined {
  return /^\[ -x (.*\/opsbot-core'?) \] \|\| exit 0; exec \1 (.*)$/s.exec(String(command))?.[2];
}

/** A project's own status line goes before a global one anyway, so a global target has no others. */
function othersBeside(target: Target): string[] {
  if (target.scope === "global") return [];
  return [join(clientFolder(target), "settings.local.json"), hookFilePath({ client: target.client, scope: "global" })];
}

function lineIn(text: string) {
  return schema.safeParse(parseJson(text)).data?.statusLine;
}

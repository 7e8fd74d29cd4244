import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { ifPresent, listFolder, readText, removeFile, replaceFile } from "../../system/files/files.ts";
import { cacheHome } from "../../system/files/folders.ts";
import { isDiskFault } from "../../system/files/memory-fallback.ts";
import type { Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { DAY } from "../../system/time.ts";

// The launcher reads the names in this folder. It starts Node for a tool call only when the folder holds
// `session-<the call's id>`, or any name that does not start with `session-`.
const FOLDER = "gate";
const EVERY_CALL = "every-call";
const FORGOTTEN_AFTER = 7 * DAY;

const packSchema = z.object({ path: z.string(), text: z.string() });

/** A reground pack, and where the agent is to read it. */
export type Pack = z.output<typeof packSchema>;

export function packPath(name: string): string {
  return join(cacheHome(), name, "reground.md");
}

/** Makes a pack pending for a session, or for the whole bot when the session is empty. */
export function armGate(repo: Repo, session: string, pack: Pack): void {
  replaceFile(flagPath(repo, session), JSON.stringify(pack), 0o600);
  forgetOldFlags(repo);
}

/** The pack that a session has yet to read. A damaged flag holds nobody. */
export function pendingPack(repo: Repo, session: string): Pack | undefined {
  const read = (owner: string) => packSchema.safeParse(parseJson(readText(flagPath(repo, owner)) ?? "")).data;
  return read(session) ?? read("");
}

export function openGate(repo: Repo, session: string): void {
  removeFile(flagPath(repo, session));
  removeFile(flagPath(repo, ""));
}

/** Drops a session's own flag, and leaves the bot's. */
export function forgetSession(repo: Repo, session: string): void {
  if (session) removeFile(flagPath(repo, session));
}

/** Has the launcher start Node for every tool call, or only for a session with a pack to read. */
export function seeEveryCall(repo: Repo, wanted: boolean): void {
  const flag = join(repo.stateDir, FOLDER, EVERY_CALL);
  if (repo.readOnly || existsSync(flag) === wanted) return;
  try {
    if (wanted) replaceFile(flag, "", 0o600);
    else removeFile(flag);
  } catch (error) {
    // The watchdog comes by here, and must live to tell of a full disk.
    if (!isDiskFault(error)) throw error;
  }
}

function flagPath(repo: Repo, session: string): string {
  const name = session ? `session-${encodeURIComponent(session).slice(0, 200)}` : "bot";
  return join(repo.stateDir, FOLDER, name);
}

/** A killed session fires no hook, so its flag stays. */
function forgetOldFlags(repo: Repo): void {
  const folder = join(repo.stateDir, FOLDER);
  for (const name of listFolder(folder).filter((each) => each !== EVERY_CALL)) {
    const written = ifPresent(() => statSync(join(folder, name)).mtimeMs) ?? Infinity;
    if (written < repo.now() - FORGOTTEN_AFTER) removeFile(join(folder, name));
  }
}

import { lstatSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../system/fault.ts";
import { ifPresent, listFolder, removeFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { shortHash } from "../../system/short-hash.ts";
import { SECOND } from "../../system/time.ts";

export type Scope = "project" | "global";

/** A client starts an event's hooks together, so the other scope's has run by now if it ever will. */
const CLAIM_LIFETIME = 30 * SECOND;

/**
 * Whether this hook is to handle an event: false when the hook of the other scope already has it.
 * The settings files cannot tell, since a client skips a project's hooks until they are trusted.
 */
export function claimEvent(repo: Pick<Repo, "stateDir" | "now">, event: unknown, scope: Scope): boolean {
  const folder = join(repo.stateDir, "hook-claims");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A link that leads nowhere would fail programs that walk the checkout, such as `node --test`.
  writeFileSync(join(folder, scope), "", { flag: "a", mode: 0o600 });
  for (const name of listFolder(folder).filter((each) => each !== "project" && each !== "global")) {
    const madeAt = ifPresent(() => lstatSync(join(folder, name)).mtimeMs) ?? Infinity;
    if (madeAt < repo.now() - CLAIM_LIFETIME) removeFile(join(folder, name));
  }

  const claim = join(folder, nameOf(JSON.stringify(event)));
  try {
    // A link appears with its content in one step.
    symlinkSync(scope, claim);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  if ((ifPresent(() => readlinkSync(claim)) ?? scope) === scope) return true;
  removeFile(claim);
  return false;
}

/** Loading `node:crypto` takes longer than our own hash does for all but a long text. */
function nameOf(text: string): string {
  if (text.length < 10_000) return shortHash(text);
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex");
}

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { scriptsAt } from "../../scripts/find.ts";
import { replaceFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { packageRoot } from "../../system/package.ts";

const TEMPLATE = "templates/opsbot.d/cycle.d/begin/10-repo-sync";

/** The SHA-256 of each earlier release's sync script. */
const RELEASED = ["58c664aca529e65947ff67e67def19ef326dd3fdcb702b88bae81f6b033f45a2"];

/** Replaces each unedited copy of an earlier sync script, under whatever name. Gives their paths from the root. */
export function refreshSyncScript(repo: Repo): string[] {
  const outdated = scriptsAt(repo.root, "cycle.begin").filter(
    ({ path, source }) => !source && RELEASED.includes(createHash("sha256").update(readFileSync(path)).digest("hex")),
  );
  if (!repo.readOnly)
    for (const { path } of outdated) replaceFile(path, readFileSync(join(packageRoot, TEMPLATE)), 0o755);
  return outdated.map(({ path }) => relative(repo.root, path));
}

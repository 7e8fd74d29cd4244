import { lstatSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, packageRoot, readText, replaceFile } from "../../../src/monitor-api.ts";
import { packageAbove } from "../installed.ts";

const IGNORED = "# The fix monitor links the installed opsbot-core here.\n/.gitignore\n/opsbot-core\n";

/**
 * Lets a loop file import the library where the package is only installed globally. Unlike a loader, a link also
 * serves `require`, an editor and a run by hand. A copy that the user has installed is left alone, and is preferred.
 */
export function linkLibrary(loopFile: string): void {
  const folder = dirname(realpathSync(loopFile));
  const link = join(folder, "node_modules/opsbot-core");
  const ignore = join(folder, "node_modules/.gitignore");
  const there = ifPresent(() => lstatSync(link));
  if (there && !(there.isSymbolicLink() && readText(ignore)?.endsWith(IGNORED))) return;
  const needed = !packageAbove(dirname(folder), "opsbot-core");
  if (there && needed && readlinkSync(link) === packageRoot) return;
  rmSync(link, { force: true });
  if (!needed) return;
  const rules = readText(ignore) ?? "";
  if (!rules.endsWith(IGNORED)) replaceFile(ignore, [rules, IGNORED].filter(Boolean).join("\n"));
  symlinkSync(packageRoot, link);
}

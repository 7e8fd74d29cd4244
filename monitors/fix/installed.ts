import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import which from "which";

/** The folder of a package of the user's: beside the loop file, above the working folder, beside this one, or global. */
export function findPackage(name: string, from = process.argv[1] ?? "."): string | undefined {
  const found = [from, ".", import.meta.dirname, findOnPath(name)]
    .map((start) => start && packageAbove(start, name))
    .find(Boolean);
  return found && realpathSync(found);
}

/** Where `import` would find a package from a file or folder. */
export function packageAbove(start: string, name: string): string | undefined {
  const folder = resolve(start);
  const candidate = join(folder, "node_modules", name);
  if (existsSync(join(candidate, "package.json"))) return candidate;
  return folder === dirname(folder) ? undefined : packageAbove(dirname(folder), name);
}

/** The file behind a command on this host's PATH. */
export function findOnPath(name: string): string | undefined {
  const found = which.sync(name, { nothrow: true });
  return found ? realpathSync(found) : undefined;
}

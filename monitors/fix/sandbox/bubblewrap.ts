import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix", "/sys"];
/** What a toolchain keeps beside its `bin`. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include"];
/** Without its capabilities, root cannot undo the mounts. */
const APART = ["--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL"];
const KERNEL = ["--proc", "/proc", "--dev", "/dev"];

/**
 * Bubblewrap's arguments for a view that starts empty, and gets the system, the programs on `path` and `files` to read.
 * So homes, runtime sockets and the project that runs the loop, with its `.env` and `.git/config`, are not in it.
 */
export function confinement(path: string, files: string[], tmp: string): string[] {
  const personal = [homedir(), process.cwd()].flatMap(real);
  const programs = path.split(":").filter(isAbsolute).filter(existsSync).flatMap(neededBy);
  const shown = [...new Set([...programs, ...files, ...real("/etc/resolv.conf")])].filter(
    (each) => !personal.some((folder) => holds(real(each)[0] ?? each, folder)),
  );
  const covered = personal.filter((folder) => isSystem(dirname(folder)));
  const wanted = shown.filter((each) => !isSystem(each) || covered.some((folder) => holds(folder, each)));
  return [
    ...APART,
    ...KERNEL,
    ...SYSTEM.flatMap(readable),
    "--bind",
    tmp,
    "/tmp",
    ...covered.flatMap((folder) => ["--tmpfs", folder]),
    ...outermost(wanted).flatMap(readable),
  ];
}

export function readable(path: string): string[] {
  return ["--ro-bind-try", path, path];
}

/** A folder of programs, their libraries, and what its links lead to. */
function neededBy(folder: string): string[] {
  const beside = basename(folder) === "bin" ? BESIDE_BIN.map((name) => join(dirname(folder), name)) : [];
  const links = entriesOf(folder).filter((entry) => entry.isSymbolicLink());
  const targets = links.flatMap(({ name }) => real(join(folder, name)));
  // A package needs the others in its node_modules.
  return [folder, ...beside, ...targets].map((each) => each.replace(/(\/node_modules)\/.*/s, "$1"));
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function outermost(paths: string[]): string[] {
  return paths.filter((path) => !paths.some((other) => other !== path && holds(other, path)));
}

function real(path: string): string[] {
  return existsSync(path) ? [realpathSync(path)] : [];
}

function isSystem(path: string): boolean {
  return SYSTEM.some((folder) => holds(folder, path));
}

function holds(folder: string, path: string): boolean {
  return join(path, "/").startsWith(join(folder, "/"));
}

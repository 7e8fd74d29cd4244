import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { Fault } from "../fault.ts";
import { runtimeFolder } from "../files/folders.ts";
import { type ProgramResult, runProgram } from "../process/program.ts";
import { shellQuote } from "../shell-quote.ts";
import { MINUTE } from "../time.ts";

/** Runs `systemctl --user`. Without a `timeout` it is for questions; jobs go through `changeUnits`. */
export function systemctl(args: readonly string[], timeout?: number): ProgramResult {
  return runProgram("systemctl", ["--user", "--no-pager", ...args], { env: managerEnvironment(), timeout });
}

export function systemdRun(args: readonly string[]): ProgramResult {
  return runProgram("systemd-run", ["--user", "--quiet", ...args], { env: managerEnvironment() });
}

/** Applies a verb such as `restart` to many units in one call, or to none in none. */
export function changeUnits(verb: string, units: readonly string[]): void {
  if (units.length > 0) mustSucceed(verb, systemctl([...verb.split(" "), "--", ...units], 3 * MINUTE));
}

export function reloadManager(): void {
  mustSucceed("daemon-reload", systemctl(["daemon-reload"], 3 * MINUTE));
}

/** The given properties of each unit, in one call. systemd answers for unknown units too. */
export function showUnits<Key extends string>(units: readonly string[], keys: readonly Key[]) {
  const shown = new Map<string, Partial<Record<Key, string>>>();
  if (units.length === 0) return shown;
  const blocks = ask(["show", `--property=Id,${keys.join(",")}`, "--", ...units]).split("\n\n");
  for (const [index, unit] of units.entries()) {
    const pairs = [...(blocks[index] ?? "").matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]);
    shown.set(unit, Object.fromEntries(pairs) as Partial<Record<Key, string>>);
  }
  return shown;
}

/** The folder that the manager reads this user's units from. Its XDG_CONFIG_HOME need not be the shell's. */
export function managerUnitFolder(): string {
  const control = pathsIn(ask(["show", "--value", "--property=UnitPath"])).find((path) =>
    path.endsWith("/systemd/user.control"),
  );
  if (control) return join(dirname(control), "user");
  throw new Fault("unusable", "systemd reads no units from this user's home. Unset its SYSTEMD_UNIT_PATH.");
}

/** Splits a list of paths as `systemctl show` prints it. */
export function pathsIn(list: string): string[] {
  const words = [...list.matchAll(/"((?:[^"\\]|\\.)*)"|\S+/g)];
  return words.map(([word, quoted]) => quoted?.replace(/\\(.)/g, "$1") ?? word);
}

/** For anything that talks to the user manager. After `su` the bus variables are missing, or another user's. */
export function managerEnvironment(): NodeJS.ProcessEnv {
  const { DBUS_SESSION_BUS_ADDRESS: _, ...env } = process.env;
  const PATH = [env.PATH, "/usr/bin:/bin"].filter(Boolean).join(":");
  return { ...env, PATH, XDG_RUNTIME_DIR: runtimeFolder(), LC_ALL: "C.UTF-8", SYSTEMD_COLORS: "0" };
}

/** The command that turns linger on, when it is off. */
export function lingerFix(): string | undefined {
  const user = userName();
  return existsSync(join("/var/lib/systemd/linger", user))
    ? undefined
    : `sudo loginctl enable-linger ${shellQuote(user)}`;
}

function ask(args: readonly string[]): string {
  const result = systemctl(args);
  if (result.ok) return result.stdout;
  throw new Fault("unusable", `Cannot reach the systemd user manager: ${whyUnreachable(result.error)}`);
}

function whyUnreachable(error: string): string {
  if (!existsSync("/run/systemd/system")) return "this host does not run systemd. Use a Linux host that does.";
  const folder = runtimeFolder();
  const service = `user@${process.getuid?.()}.service`;
  if (existsSync(join(folder, "systemd/private"))) return `${error}. Look at it with: systemctl status ${service}`;
  if (!folder.startsWith("/run/user/")) return `none listens in ${folder}. Unset XDG_RUNTIME_DIR, or correct it.`;
  return `none runs for ${userName()}. Start it with: ${lingerFix() ?? `sudo systemctl start ${service}`}`;
}

function mustSucceed(verb: string, result: ProgramResult): void {
  if (!result.ok) throw new Fault("refused", `systemctl ${verb} failed: ${result.error.replace(/\.$/, "")}.`);
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A user who is not in the password database.
    return process.env.USER ?? String(process.getuid?.());
  }
}

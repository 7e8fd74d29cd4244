import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

export const configHome = (): string => xdg("XDG_CONFIG_HOME", ".config");
export const stateHome = (): string => xdg("XDG_STATE_HOME", ".local/state");
export const cacheHome = (): string => xdg("XDG_CACHE_HOME", ".cache");

/** A path from the settings: absolute, under `~/`, or relative to `root`. */
export function pathFrom(root: string, path: string): string {
  return /^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(root, path);
}

/** After `su`, the variable is missing or another user's. */
export function runtimeFolder(): string {
  const uid = process.getuid?.();
  const given = process.env.XDG_RUNTIME_DIR;
  const foreign = !given || /^\/run\/user\/\d+\/?$/.test(given) || (existsSync(given) && statSync(given).uid !== uid);
  return foreign ? `/run/user/${uid}` : given;
}

function xdg(variable: string, fallback: string): string {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : join(homedir(), fallback);
}

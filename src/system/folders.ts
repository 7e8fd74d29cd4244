import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

export const configHome = (): string => xdg("XDG_CONFIG_HOME", ".config");
export const cacheHome = (): string => xdg("XDG_CACHE_HOME", ".cache");

/** A path from the settings: absolute, under `~/`, or relative to `root`. */
export function pathFrom(root: string, path: string): string {
  return /^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(root, path);
}

function xdg(variable: string, fallback: string): string {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : join(homedir(), fallback);
}

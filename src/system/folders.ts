import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

export const configHome = (): string => xdg("XDG_CONFIG_HOME", ".config");
export const cacheHome = (): string => xdg("XDG_CACHE_HOME", ".cache");

function xdg(variable: string, fallback: string): string {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : join(homedir(), fallback);
}

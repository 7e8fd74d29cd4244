import { join } from "node:path";
import { installFromConda } from "./conda.js";
import { cacheFolder } from "./install.js";

/** Installs the pinned ntfy server unless it is there, and gives the program's path. */
export function installNtfy() {
  const prefix = join(cacheFolder, "ntfy");
  installFromConda(prefix, { ntfy: "2.21.0" });
  return join(prefix, "bin/ntfy");
}

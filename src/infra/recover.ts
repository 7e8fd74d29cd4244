import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { configHome } from "../system/files/folders.ts";
import { parseJson } from "../system/text.ts";
import { isSameFolder, readUnitFiles } from "./installed.ts";

/** How a checkout's units were installed, read back from their files. It does not ask systemd. */
export function installationInUnits(root: string) {
  for (const home of new Set([configHome(), join(homedir(), ".config")])) {
    const folder = join(home, "systemd/user");
    const own = [...readUnitFiles(folder).values()].filter(({ marker }) => marker && isSameFolder(marker.root, root));
    const watchdog = own.find(({ name, marker }) => name === `opsbot-${marker?.bot}-watchdog.service`);
    if (!watchdog) continue;
    return {
      at: statSync(join(folder, watchdog.name)).mtimeMs,
      environment: environmentIn(watchdog.text),
      launcher: watchdog.marker?.launcher,
      folder,
      units: own.map(({ name }) => name),
    };
  }
  return undefined;
}

/** But for its doubled `%`, what `environmentAssignment` writes is a JSON string. */
function environmentIn(unit: string): Record<string, string> {
  const pairs = [...unit.matchAll(/^Environment=(".*")$/gm)].map(([, quoted = ""]) => {
    const [name = "", value = ""] = String(parseJson(quoted.replaceAll("%%", "%"))).split(/=(.*)/s);
    return [name, value] as const;
  });
  return Object.fromEntries(pairs);
}

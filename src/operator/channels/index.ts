import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "../../system/files.ts";
import type { Repo } from "../../system/repo.ts";
import type { Channel } from "./kinds.ts";
import { channelScript } from "./script.ts";
import type { Secret } from "./service.ts";
import { SERVICES } from "./services.ts";

export { CHANNELS, type Channel } from "./kinds.ts";

export interface AddedChannel {
  /** From the bot's root. */
  path: string;
  /** `differs` is a file of that name with other content, which was left alone. */
  outcome: "added" | "present" | "differs";
  /** The variables that it cannot do without. */
  secrets: readonly Secret[];
}

/** Puts a channel's script in `escalate.d/`. It overwrites nothing. */
export function addChannel(repo: Pick<Repo, "root" | "readOnly">, kind: Channel): AddedChannel {
  const path = `opsbot.d/escalate.d/10-${kind}`;
  const [file, script, { secrets }] = [join(repo.root, path), channelScript(kind), SERVICES[kind]];
  if (existsSync(dirname(file)) && lstatSync(file, { throwIfNoEntry: false })) {
    return { path, outcome: readText(file) === script ? "present" : "differs", secrets };
  }
  if (!repo.readOnly) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, script, { flag: "wx", mode: 0o755 });
  }
  return { path, outcome: "added", secrets };
}

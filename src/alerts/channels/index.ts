import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Fault } from "../../system/fault.ts";
import { readText } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { channelScript } from "./script.ts";
import type { Secret } from "./service.ts";
import { type Channel, SERVICES } from "./services.ts";

export { CHANNELS, type Channel } from "./services.ts";

export interface AddedChannel {
  /** From the bot's root. */
  path: string;
  /** `differs` is a file of that name with other content, which was left alone. */
  outcome: "added" | "present" | "differs";
  /** The variables that it cannot do without. */
  secrets: readonly Secret[];
}

/** The SHA-256 of each script that an earlier release wrote and this one does not. */
const EARLIER_SCRIPTS: Partial<Record<Channel, readonly string[]>> = {
  slack: ["1352769af9b6a31a8af002facbfe23fdb5a2bbf352f6b6187c237be79a8520fb"],
  discord: ["fcf70be8ca26eb3db570064450e46f7fff2aba8a87ef2b050907c93e86c4a934"],
  telegram: ["0b97c36246d9b23827a47df5c6db4ef94978c3572134799108b15406a3ce0dfb"],
  ntfy: ["a7dea548deae7f5dd79032230c3ea69f9f5bf47ded815a7aa90b0fcdeb2e4025"],
  webhook: ["d85645d38007a7b9821c883771e3ab30f277f5f2e7c2011bbb33e9fd823b75d7"],
};

/** Puts a channel's script in `escalate.d/`. It overwrites nothing. */
export function addChannel(repo: Pick<Repo, "root" | "readOnly">, kind: Channel): AddedChannel {
  const path = `opsbot.d/escalate.d/10-${kind}`;
  const [file, script, { secrets }] = [join(repo.root, path), channelScript(kind), SERVICES[kind]];
  if (existsSync(dirname(file)) && lstatSync(file, { throwIfNoEntry: false })) {
    return { path, outcome: isOurs(kind, readText(file) ?? "") ? "present" : "differs", secrets };
  }
  if (!repo.readOnly) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, script, { flag: "wx", mode: 0o755 });
  }
  return { path, outcome: "added", secrets };
}

/** The same, for a command that cannot go on without the script. */
export function requireChannel(repo: Pick<Repo, "root" | "readOnly">, kind: Channel): AddedChannel {
  const added = addChannel(repo, kind);
  if (added.outcome !== "differs") return added;
  throw new Fault("refused", `${added.path} is there already, with other content. Rename or remove it, and try again.`);
}

/** An earlier release's script would send the start of a request for approval, and its code, if Node failed. */
export function renewChannel(repo: Pick<Repo, "root" | "readOnly">, kind: Channel): AddedChannel {
  const added = requireChannel(repo, kind);
  if (!repo.readOnly) writeFileSync(join(repo.root, added.path), channelScript(kind));
  return added;
}

function isOurs(kind: Channel, text: string): boolean {
  const digest = createHash("sha256").update(text).digest("hex");
  return text === channelScript(kind) || (EARLIER_SCRIPTS[kind] ?? []).includes(digest);
}

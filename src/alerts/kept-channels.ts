import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startFault } from "../scripts/failure.ts";
import { entriesAt, keptChannelsName, pointFolder, type Script, scriptsAt } from "../scripts/find.ts";
import { SETTINGS_FILE } from "../settings/schema.ts";
import { codeOf } from "../system/fault.ts";
import { ifPresent, readText, removeFile, replaceFile } from "../system/files/files.ts";
import { stateHome } from "../system/files/folders.ts";
import { git } from "../system/git/git.ts";
import type { Repo } from "../system/git/repo.ts";
import { shellQuote } from "../system/shell-quote.ts";

export const CHANNEL_LOST = "channel-lost";

export interface Channel extends Script {
  /** Set when this is the last good copy: what became of the script in the checkout, such as `is missing`. */
  lost?: string;
}

export function keptChannelsRoot(repo: Pick<Repo, "root">): string {
  return join(stateHome(), keptChannelsName(repo));
}

/** The scripts that messages go through: those in `escalate.d/`, and the last good copy of each that is lost. */
export function channelsOf(repo: Repo): Channel[] {
  const entries = entriesAt(repo.root, "escalate");
  const runnable = entries.filter(({ skipped }) => !skipped);
  const othersRemain = runnable.some((script) => !damageTo(script));
  const copies = scriptsAt(keptChannelsRoot(repo), "escalate").flatMap((copy) => {
    const script = entries.find(({ name }) => name === copy.name);
    const lost = script ? damageTo(script) : "is missing";
    if (!lost) return [];
    const isWithdrawn = (!script || script.skipped) && othersRemain && isLeftOutAtHead(repo, copy.name);
    return isWithdrawn ? [] : { ...copy, lost };
  });
  return [...runnable.filter(({ name }) => !copies.some((copy) => copy.name === name)), ...copies];
}

/** Gives the channels, and brings their last good copies up to date. */
export function keepChannels(repo: Repo): Channel[] {
  const channels = channelsOf(repo);
  if (repo.readOnly) return channels;
  const kept = keptChannelsRoot(repo);
  try {
    for (const script of channels) if (!script.lost && !damageTo(script)) copyInto(kept, script);
    for (const copy of scriptsAt(kept, "escalate"))
      if (!channels.some(({ name }) => name === copy.name)) removeFile(copy.path);
  } catch {
    // A disk that takes no writes must not hold back the message that says so. The earlier copies stay in use.
  }
  return channels;
}

export function lostChannelAdvice(lost: readonly Channel[]): string {
  const copies = lost.map(({ path }) => shellQuote(path)).join(" ");
  return `Restore it in opsbot.d/escalate.d/. To do without it, commit its removal and delete ${copies}`;
}

function copyInto(kept: string, script: Script): void {
  const path = join(pointFolder(kept, "escalate"), script.name);
  const content = readFileSync(script.path);
  if (ifPresent(() => readFileSync(path))?.equals(content)) return;
  mkdirSync(kept, { recursive: true, mode: 0o700 });
  replaceFile(path, content, 0o700);
}

/** Why a script cannot send, as far as that shows without running it. */
function damageTo({ path, skipped }: Script): string | undefined {
  if (skipped) return `is skipped (${skipped})`;
  let text: string | undefined;
  try {
    text = readText(path);
  } catch (error) {
    return `cannot be read (${codeOf(error)})`;
  }
  if (!text) return "is empty";
  if (/^<{7} /m.test(text)) return "has a merge conflict";
  const fault = startFault(path);
  return fault && `cannot start: ${fault}`;
}

/** Whether HEAD is a commit of this bot that has no such script to run. If git cannot say, it is not. */
function isLeftOutAtHead({ root }: Repo, name: string): boolean {
  const path = `opsbot.d/escalate.d/${name}`;
  const listed = git(root, ["ls-tree", "-z", "HEAD", "--", SETTINGS_FILE, "opsbot.d/escalate.d/"]).stdout.split("\0");
  const modeOf = (file: string) => listed.find((line) => line.endsWith(`\t${file}`))?.slice(0, 6);
  return modeOf(SETTINGS_FILE) !== undefined && [undefined, "100644"].includes(modeOf(path));
}

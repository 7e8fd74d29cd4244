import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { awayFromHome } from "../scripts/away.ts";
import { startFault } from "../scripts/failure.ts";
import { entriesAt, keptChannelsName, pointFolder, type Script, scriptsAt } from "../scripts/find.ts";
import { SETTINGS_FILE } from "../settings/schema.ts";
import { codeOf } from "../system/fault.ts";
import { ifPresent, readText, removeFile, replaceFile } from "../system/files/files.ts";
import { stateHome } from "../system/files/folders.ts";
import { git } from "../system/git/git.ts";
import { committedRef } from "../system/git/home.ts";
import { type Repo, readCommitted } from "../system/git/repo.ts";
import { shellQuote } from "../system/shell-quote.ts";

export const CHANNEL_LOST = "channel-lost";

export interface Channel extends Script {
  /** Set when this is the last good copy: what became of the script in the checkout, such as `is missing`. */
  lost?: string;
}

export function keptChannelsRoot(repo: Pick<Repo, "root">): string {
  return join(stateHome(), keptChannelsName(repo));
}

/**
 * The scripts that messages go through: those in `escalate.d/`, and the last good copy of each that is lost. Away from
 * home they are the copies alone.
 */
export function channelsOf(repo: Repo): Channel[] {
  return awayFromHome(repo) ? scriptsAt(keptChannelsRoot(repo), "escalate") : channelsInCheckout(repo);
}

function channelsInCheckout(repo: Repo): Channel[] {
  const entries = entriesAt(repo.root, "escalate");
  const runnable = entries.filter(({ skipped }) => !skipped);
  const othersRemain = runnable.some((script) => !damageTo(script));
  const copies = scriptsAt(keptChannelsRoot(repo), "escalate").flatMap((copy) => {
    const script = entries.find(({ name }) => name === copy.name);
    const lost = script ? damageTo(script) : "is missing";
    if (!lost) return [];
    const isWithdrawn = (!script || script.skipped) && othersRemain && isLeftOutOfCommit(repo, copy.name);
    return isWithdrawn ? [] : { ...copy, lost };
  });
  return [...runnable.filter(({ name }) => !copies.some((copy) => copy.name === name)), ...copies];
}

/** Gives the channels, and brings their last good copies up to date. */
export function keepChannels(repo: Repo): Channel[] {
  if (awayFromHome(repo)) return keepCommittedChannels(repo);
  const channels = channelsInCheckout(repo);
  if (repo.readOnly) return channels;
  const kept = keptChannelsRoot(repo);
  try {
    const sound = channels.filter((script) => !script.lost && !damageTo(script));
    const contents = sound.map(({ name, path }) => ({ name, content: readFileSync(path) }));
    // The branch may have changed while they were read.
    if (awayFromHome(repo)) return keepCommittedChannels(repo);
    for (const { name, content } of contents) keep(kept, name, content);
    for (const copy of scriptsAt(kept, "escalate"))
      if (!channels.some(({ name }) => name === copy.name)) removeFile(copy.path);
  } catch {
    // A disk that takes no writes must not hold back the message that says so. The earlier copies stay in use.
  }
  return channels;
}

/** The checkout may have left home before any copy was made. A missing one is then taken from home's last commit. */
function keepCommittedChannels(repo: Repo): Channel[] {
  const kept = keptChannelsRoot(repo);
  const folder = `${committedRef(repo)}:opsbot.d/escalate.d`;
  try {
    for (const entry of repo.readOnly ? [] : git(repo.root, ["ls-tree", "-z", folder]).stdout.split("\0")) {
      const [, name] = /^100755 blob \w+\t(.+)$/s.exec(entry) ?? [];
      if (!name || existsSync(join(pointFolder(kept, "escalate"), name))) continue;
      const text = readCommitted(repo, `opsbot.d/escalate.d/${name}`);
      if (text) keep(kept, name, Buffer.from(text));
    }
  } catch {
    // The copies that there are must still send.
  }
  return scriptsAt(kept, "escalate");
}

export function lostChannelAdvice(lost: readonly Channel[]): string {
  const copies = lost.map(({ path }) => shellQuote(path)).join(" ");
  return `Restore it in opsbot.d/escalate.d/. To do without it, commit its removal and delete ${copies}`;
}

function keep(kept: string, name: string, content: Buffer): void {
  const path = join(pointFolder(kept, "escalate"), name);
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

/** Whether the commit that counts is one of this bot, and has no such script to run. If git cannot say, it is not. */
function isLeftOutOfCommit(repo: Repo, name: string): boolean {
  const path = `opsbot.d/escalate.d/${name}`;
  const listed = git(repo.root, [
    "ls-tree",
    "-z",
    committedRef(repo),
    "--",
    SETTINGS_FILE,
    "opsbot.d/escalate.d/",
  ]).stdout.split("\0");
  const modeOf = (file: string) => listed.find((line) => line.endsWith(`\t${file}`))?.slice(0, 6);
  return modeOf(SETTINGS_FILE) !== undefined && [undefined, "100644"].includes(modeOf(path));
}

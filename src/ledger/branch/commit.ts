import { hostname } from "node:os";
import type { Bot } from "../../state/bot/open.ts";
import { HOUR, MINUTE, SECOND } from "../../system/time.ts";
import { LEDGER } from "../files.ts";
import { liveBranch } from "./live.ts";
import { lastCommit } from "./records.ts";
import { commitAt, gitOutput, localTip, writingRef } from "./refs.ts";
import { takeSnapshot, withoutIgnored } from "./snapshot.ts";

/**
 * Whether a check may leave its line to a later commit: the last one is under an hour old, and no key, item or outage
 * has changed since. Amending that commit instead would leave a copy of the log in git's store at every check.
 */
export function canFold(bot: Bot): boolean {
  const last = lastCommit.read(bot);
  if (!last || Math.abs(bot.now() - last.at) >= HOUR) return false;
  const { versions } = takeSnapshot(bot);
  return [LEDGER.seen, LEDGER.outages].every((path) => versions[path] === last.versions[path]);
}

/**
 * Commits the live copy on top of the state branch, and of `merged` if that is given. It needs no index or working
 * tree. The caller holds the command lock. It throws if it fails.
 */
export async function commitToBranch(bot: Bot, branch: string, subject: string, merged?: string): Promise<void> {
  if (liveBranch(bot) !== branch) throw new Error(`the record has not been restored from ${branch} yet`);
  const ref = `refs/heads/${branch}`;
  const last = lastCommit.read(bot);
  // A branch that someone deleted goes on where it was, or the remote would refuse it.
  const parent = localTip(bot, branch) ?? (last ? commitAt(bot, last.id) : undefined);
  const stored = last && last.id === parent ? last.versions : undefined;
  const snapshot = takeSnapshot(bot);
  const paths = withoutIgnored(bot, Object.keys(snapshot.versions));
  const versions = Object.fromEntries(Object.entries(snapshot.versions).filter(([path]) => paths.includes(path)));
  const { name } = bot.settings;
  const at = bot.now();

  // The format is that of git-fast-import(1).
  const commands = [
    `commit ${ref}`,
    "mark :1",
    `committer ${name} <${name}@${hostname()}> ${Math.floor(at / SECOND)} +0000`,
    ...data(Buffer.from(`${name}: ${subject}\n`)),
    ...(parent ? [`from ${parent}`] : []),
    ...(merged ? [`merge ${merged}`] : []),
    ...(stored ? Object.keys(stored).flatMap((path) => (versions[path] ? [] : `D ${quoted(path)}`)) : ["deleteall"]),
    ...paths
      .filter((path) => versions[path] !== stored?.[path])
      .flatMap((path) => [`M 100644 inline ${quoted(path)}`, ...data(snapshot.content(path))]),
    "",
    "get-mark :1",
    "done",
  ];
  const input = Buffer.concat(commands.flatMap((part) => [Buffer.from(part), Buffer.from("\n")]));
  // Git unpacks so small a pack at once, so compressing it would be wasted.
  const args = ["-c", "pack.compression=0", "fast-import", "--quiet", "--done"];
  const id = await writingRef(bot, ref, () => gitOutput(bot, args, { input, timeout: MINUTE }).trim());
  lastCommit.write(bot, { id, at, versions });
}

function data(bytes: Buffer): (string | Buffer)[] {
  return [`data ${bytes.length}`, bytes];
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

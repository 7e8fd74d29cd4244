import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { launcher, run } from "./bot.ts";

export const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

/** Runs shell lines in a copy of the bot on a small tmpfs, which is mounted for them alone. `$0` is the launcher. */
export function onSmallDisk(bot, lines) {
  const small = join(bot.scratch, "small");
  mkdirSync(small);
  const script = `set -e
    mount -t tmpfs -o size=2m,nr_inodes=200 none "$1"; cp -a . "$1"; cd "$1"
    ${lines}`;
  return run("unshare", ["-rm", "sh", "-c", script, launcher, small], { cwd: bot.root, env: bot.env });
}

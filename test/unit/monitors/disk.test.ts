import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readingsOf } from "../../../monitors/disk/measure.ts";
import { schema } from "../../../monitors/disk/options.ts";
import { launcher, makeBot, run } from "../../support/bot.ts";
import { addChannel } from "../../support/liveness.ts";

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

/** Runs shell lines in a copy of the bot on a small tmpfs, which is mounted for them alone. */
function onSmallDisk(bot, lines) {
  const small = join(bot.scratch, "small");
  mkdirSync(small);
  const script = `set -e
    mount -t tmpfs -o size=2m,nr_inodes=200 none "$1"; cp -a . "$1"; cd "$1"
    tick() { "$0" monitor run disk >/dev/null || echo failed; }
    ${lines}`;
  return run("unshare", ["-rm", "sh", "-c", script, launcher, small], { cwd: bot.root, env: bot.env });
}

test("a disk that hovers at its limit is neither low nor well, and inodes may be uncounted", () => {
  const levels = (free, options = {}) =>
    readingsOf(
      "/",
      { bsize: 1 << 20, blocks: 1000, bfree: free, bavail: free, files: 0, ffree: 0 },
      schema.parse(options),
    ).map(({ level }) => level);
  expect([49, 50, 59, 60].flatMap((free) => levels(free))).toEqual(["bad", "marginal", "marginal", "good"]);
  expect(levels(400, { min_free_mb: 500 })).toEqual(["bad"]);
});

test.runIf(canMount)("the bot's own disk: each episode and recovery reaches the operator once", async () => {
  const bot = makeBot({ monitors: { disk: { paths: [".", ".git"] } } });
  const messages = addChannel(bot);
  const result = await onSmallDisk(
    bot,
    `tick
    cat /dev/zero >fill || true; tick; tick
    rm fill; tick
    mkdir many; touch $(seq -f many/%g 200) || true; tick; tick
    cat /dev/zero >many/1 || true; tick`,
  );
  expect(result, result.stderr).toMatchObject({ code: 0, stdout: "" });
  expect(messages().map(({ text }) => /(low on|enough) \w+/.exec(text)[0])).toEqual([
    "low on space",
    "enough space",
    "low on inodes",
    "low on space",
  ]);
});

test("a path that is missing is reported once", async () => {
  const bot = makeBot({ monitors: { disk: { paths: ["gone"] } } });
  const messages = addChannel(bot);
  for (const _ of [1, 2]) expect((await bot.cli("monitor run disk")).code).toBe(0);
  expect(messages().map(({ text }) => text)).toEqual([expect.stringContaining("gone cannot be checked (ENOENT)")]);
});

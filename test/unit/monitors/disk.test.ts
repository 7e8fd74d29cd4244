import { expect, test } from "vitest";
import { readingsOf } from "../../../monitors/disk/measure.ts";
import { schema } from "../../../monitors/disk/options.ts";
import { makeBot } from "../../support/bot.ts";
import { addChannel } from "../../support/liveness.ts";
import { canMount, onSmallDisk } from "../../support/small-disk.ts";

const TICK = `tick() { "$0" monitor run disk >/dev/null || echo failed; }`;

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
    `${TICK}; tick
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

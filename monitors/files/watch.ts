import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import {
  type Bot,
  changeFlag,
  Fault,
  MINUTE,
  openBotOrLastGood,
  optionsOf,
  pathFrom,
  SECOND,
  withFileLock,
} from "../../src/monitor-api.ts";
import { openCollector } from "./collect.ts";
import { type Options, schema } from "./options.ts";

/** Lets a write of several steps, such as an editor's truncate and refill, finish before we look. */
const SETTLE = 10;
/** A burst is over after this much quiet, and one that never ends is announced at the limit. */
const BURST = { quiet: 50, limit: 2 * SECOND };
/** For what gives no event: network file systems, rotated files, a host that is out of watches. */
const POLL = 5 * SECOND;

/** Watches for ever. */
export async function watchFiles(bot: Bot, options: Options): Promise<never> {
  await withFileLock(join(bot.stateDir, "monitors/files.running"), () => run(bot, options), SECOND);
  throw new Fault("refused", "The files monitor is already running for this bot. Stop its unit to run it by hand.");
}

async function run(first: Bot, options: Options): Promise<never> {
  let bot = first;
  let paths = pathsOf(bot, options);
  let loadedAt = -Infinity;
  let headMovedAt = -Infinity;
  const collector = await openCollector(bot);
  const changed = changeFlag();
  const observe = (paths: string[], then = changed.set) =>
    watch(paths, { depth: 0, ignoreInitial: true, atomic: false })
      .on("all", then)
      .on("ready", then)
      .on("error", () => {});
  let watcher = observe(paths);
  // The reflog grows whenever HEAD moves. A repository without one is asked once a minute.
  const reflog = observe([join(bot.gitDir, "logs/HEAD")], () => {
    headMovedAt = performance.now();
    changed.set();
  });

  try {
    for (;;) {
      // Git writes the reflog before it moves the branch, so a reading just after that is not the last.
      if (performance.now() - loadedAt > MINUTE || loadedAt < headMovedAt + SECOND) {
        loadedAt = performance.now();
        bot = await openBotOrLastGood(first);
        const wanted = pathsOf(bot, optionsOf(bot.settings, "files", schema));
        if (wanted.join("\n") !== paths.join("\n")) {
          await watcher.close();
          paths = wanted;
          watcher = observe(paths);
        }
      }
      for (const beganAt = performance.now(); performance.now() - beganAt < BURST.limit; ) {
        await sleep(SETTLE);
        changed.clear();
        const { more } = await collector.collect(bot, paths);
        if (more) changed.set();
        if (!(await changed.wait(BURST.quiet))) break;
      }
      await collector.announce(bot);
      await changed.wait(POLL);
    }
  } finally {
    await Promise.all([watcher.close(), reflog.close()]);
  }
}

function pathsOf(bot: Bot, { paths }: Options): string[] {
  return [...new Set(paths.map((path) => pathFrom(bot.root, path)))];
}

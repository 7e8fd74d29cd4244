import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import {
  type Bot,
  count,
  Fault,
  MINUTE,
  openBotOrLastGood,
  optionsOf,
  pathFrom,
  SECOND,
  wake,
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
  let loaded = -Infinity;
  const collector = await openCollector(bot);
  const bell = makeBell();
  const observe = (paths: string[], then = bell.ring) =>
    watch(paths, { depth: 0, ignoreInitial: true, atomic: false })
      .on("all", then)
      .on("ready", then)
      .on("error", () => {});
  let watcher = observe(paths);
  // The reflog grows whenever HEAD moves. A repository without one is asked once a minute.
  const reflog = observe([join(bot.gitDir, "logs/HEAD")], () => {
    loaded = -Infinity;
    bell.ring();
  });

  try {
    for (;;) {
      if (performance.now() - loaded > MINUTE) {
        loaded = performance.now();
        bot = await openBotOrLastGood(first);
        const wanted = pathsOf(bot, optionsOf(bot.settings, "files", schema));
        if (wanted.join("\n") !== paths.join("\n")) {
          await watcher.close();
          paths = wanted;
          watcher = observe(paths);
        }
      }
      for (const began = performance.now(); performance.now() - began < BURST.limit; ) {
        await sleep(SETTLE);
        bell.reset();
        const { more } = await collector.collect(bot, paths);
        if (more) bell.ring();
        if (!(await bell.rings(BURST.quiet))) break;
      }
      await collector.announce(bot, (items) => wake(bot, { reason: count(items, "item"), script: "files" }));
      await bell.rings(POLL);
    }
  } finally {
    await Promise.all([watcher.close(), reflog.close()]);
  }
}

function pathsOf(bot: Bot, { paths }: Options): string[] {
  return [...new Set(paths.map((path) => pathFrom(bot.root, path)))];
}

/** Events say only that it is time to look: chokidar merges them. */
function makeBell() {
  let rung = false;
  let notify = () => {};
  return {
    ring: () => {
      rung = true;
      notify();
    },
    reset: () => {
      rung = false;
    },
    /** Whether it has rung since the last reset, or does within `limit`. */
    rings: (limit: number) =>
      new Promise<boolean>((done) => {
        const timer = setTimeout(() => notify(), limit);
        notify = () => {
          clearTimeout(timer);
          done(rung);
        };
        if (rung) notify();
      }),
  };
}

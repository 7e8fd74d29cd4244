// One of the racers. It lives through every round, so that all of them can be released at the same instant.
import { readFileSync, writeFileSync } from "node:fs";
import { beginCycle } from "../../src/loop/begin.ts";
import { openBot } from "../../src/state/bot/open.ts";
import { withMutex } from "../../src/system/files/mutex.ts";
import { findRepo } from "../../src/system/git/repo.ts";

const opening = openBot(findRepo(".", { now: Date.now, readOnly: false }));
const pause = (time) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, time);

const RACES = {
  ready: () => true,
  async cycle(bot) {
    const begun = await beginCycle(bot);
    if (begun.result === "checked") await begun.confirm([]);
    return begun.result;
  },
  /** Two holders at once would draw the same ticket. */
  mutex: (bot) =>
    withMutex(bot.stateDir, () => {
      const ticket = Number(readFileSync("ticket", "utf8"));
      pause(1);
      writeFileSync("ticket", `${ticket + 1}`);
      return ticket;
    }),
  /** Dies inside the mutex. */
  die: (bot) => withMutex(bot.stateDir, () => process.kill(process.pid, "SIGKILL")),
};

async function race({ name, at }) {
  const bot = await opening;
  pause(Math.max(0, at - Date.now()));
  return RACES[name](bot);
}

process.on("message", (order: { name; at }) => {
  race(order).then(
    (result) => process.send?.(result),
    (error) => process.send?.(`${error}`),
  );
});

import { command } from "../../command.ts";
import { releaseCycle } from "../../loop/held-lock.ts";
import { describeLock, judgeLock, readLock } from "../../state/lock.ts";
import { duration, stamp } from "../../system/time.ts";

export const commands = [
  command({
    name: "lock status",
    summary: "Show who holds the cycle lock",
    example: "lock status",
    async run(call) {
      const bot = await call.botOrLastGood();
      const judged = judgeLock(readLock(bot), bot.settings, bot.now());
      if (judged.state === "free") return { text: "free", json: { state: "free" } };
      const { state, lock } = judged;
      const why = judged.state === "abandoned" ? judged.why : undefined;
      return {
        text: [state, describeLock(lock), why ?? `for ${duration(bot.now() - lock.started)}`].join(" · "),
        json: { state, pid: lock.pid, session: lock.session, started: stamp(lock.started), why },
      };
    },
  }),
  command({
    name: "lock release",
    summary: "Release the cycle lock without ending the cycle",
    flags: { abandon: { help: "release it even though another live session holds it" } },
    example: "lock release --abandon",
    exits: "0 done · 1 another live session holds it",
    async run(call) {
      const lock = await releaseCycle(await call.botOrLastGood(), call.flags.abandon === true);
      return {
        text: lock ? `released · ${describeLock(lock)}` : "free · there was no lock",
        json: { released: !!lock },
      };
    },
  }),
];

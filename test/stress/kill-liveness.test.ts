import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { makeBot } from "../support/bot.ts";
import { addChannel, addHerdr, logCycle } from "../support/liveness.ts";
import { litter, unparsable } from "./inspect.ts";
import { makeKiller } from "./killer.ts";
import { MODES } from "./modes.ts";
import { FULL, LIMIT } from "./scale.ts";

test.for(MODES)(
  "kills of the watchdog leave no outage untold, $place",
  { timeout: LIMIT },
  async ({ settings, logs }) => {
    const bot = makeBot(settings);
    const channels = [addChannel(bot, "10-chat"), addChannel(bot, "20-mail")];
    await addHerdr(bot);
    const killer = makeKiller(bot, { watchdog: FULL ? 160 : 3 });
    const { random, story } = killer;
    async function watchdog(how) {
      const { killed, code } = await killer[how]("watchdog");
      expect(unparsable(bot), story()).toEqual([]);
      expect(killed || code === 0, story()).toBe(true);
      return !killed;
    }

    // Each outage lies a minute after the last, all of them long ago.
    for (let age = 5000; killer.wants("watchdog"); age--) {
      rmSync(bot.path(logs), { recursive: true, force: true });
      logCycle(bot, age, {}, logs);
      const before = channels.map((messages) => messages().length);
      // A script that outlives the watchdog may get no text, and that tells nobody.
      const heard = () =>
        channels.map((messages, i) =>
          messages()
            .slice(before[i])
            .filter(({ text }) => text),
        );

      const finished = await watchdog("attack");
      // Once an outage is on record it must be told, even if the loop is back before the watchdog is.
      const overtaken = bot.read(`${logs}/outages.jsonl`) !== "" && random() < 0.5;
      if (!finished && !overtaken) await watchdog("whole");
      for (const told of overtaken ? [] : heard())
        expect(
          told.map(({ event }) => event),
          story(),
        ).toContain("alert");

      logCycle(bot, 0, {}, logs);
      if (!(await watchdog("attack"))) await watchdog("whole");
      for (const told of heard()) {
        expect(told.at(-1)?.event, story()).toBe("recovery");
        expect(new Set(told.map(({ incident }) => incident)).size, story()).toBe(1);
        expect(told.length, story()).toBeLessThanOrEqual(4);
      }
      expect(
        bot.jsonl(`${logs}/outages.jsonl`).map(({ outcome }) => outcome),
        story(),
      ).toEqual(["outage", "outage-end"]);
    }
    expect(litter(bot.root), story()).toEqual([]);
    killer.conclude();
  },
);

test.for(MODES)(
  "kills of the nudge lose no prompt, and garble none, $place",
  { timeout: LIMIT },
  async ({ settings, logs }) => {
    const bot = makeBot({ ...settings, liveness: { max_wakes_per_hour: 1000 } });
    const { herdr, agent } = await addHerdr(bot);
    const killer = makeKiller(bot, { nudge: FULL ? 120 : 3 });
    const { random, story } = killer;

    for (let age = 5000; killer.wants("nudge"); age--) {
      // The agent answered the last prompt with a cycle, and has stopped again.
      logCycle(bot, age, {}, logs);
      bot.write(".git/opsbot/nudges.json", "[]");
      agent.status = "idle";
      const before = herdr.submitted.length;
      const { killed, code, stdout } = await killer.attack("nudge", { args: random() < 0.5 ? ["--now"] : [] });
      expect(unparsable(bot), story()).toEqual([]);
      // On a slow machine `--now` gives up its look, and leaves the wake to the nudge's unit.
      const isLeft = killed || /unreachable.*the wake is kept/.test(stdout);
      expect(isLeft ? (await killer.whole("nudge")).code : code, story()).toBe(0);
      expect(herdr.submitted.slice(before), story()).toEqual(["Run a cycle."]);
    }
    agent.status = "idle";
    await killer.whole("nudge", { args: ["--now"] });
    expect(litter(bot.root), story()).toEqual([]);
    killer.conclude();
  },
);

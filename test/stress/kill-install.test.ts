import { rmSync } from "node:fs";
import { expect } from "vitest";
import { drift, STAY, unitFiles } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";
import { litter, unparsable } from "./inspect.ts";
import { makeKiller } from "./killer.ts";
import { FULL, LIMIT } from "./scale.ts";

const INSTALL = "infra install";

systemdTest(
  "the next install finishes one that was killed anywhere",
  async ({ host, makeBot }) => {
    const bot = makeBot();
    const killer = makeKiller(bot, { [INSTALL]: FULL ? 80 : 1 }, (program, args, how) => host.run(program, args, how));
    const { story } = killer;

    // Each round adds a probe, removes one and changes a watcher.
    for (let round = 1; killer.wants(INSTALL); round++) {
      rmSync(bot.path("opsbot.d/monitor.d"), { recursive: true, force: true });
      bot.script(`monitor.d/p${round}@1h`, "true");
      bot.script("monitor.d/tail", `echo ${round} >running\n${STAY}`);
      let result = await killer.attack(INSTALL);
      if (result.killed && killer.random() < 0.5) result = await killer.attack(INSTALL);
      const cut = Object.entries(unitFiles(host)).filter(
        ([name, text]) => !name.endsWith(".tmp") && !/\[(Service|Timer|Path)\].*\n$/s.test(text),
      );
      expect([...cut, ...unparsable(bot)], story()).toEqual([]);
      if (result.killed) result = await killer.whole(INSTALL);

      expect(result.code, story()).toBe(0);
      await until(`the new watcher runs; ${story()}`, () => bot.read("running") === `${round}\n`);
      const timers = await host.systemctl("list-units", "--all", "--plain", "--no-legend", "*-probe-*.timer");
      expect(timers, story()).toMatch(new RegExp(`^opsbot-ops-probe-p${round}\\.timer +loaded active .*$`));
      expect(await drift(bot), story()).toEqual({});
    }
    expect(litter(host.unitFolder), story()).toEqual([]);
    killer.conclude();
  },
  LIMIT,
);

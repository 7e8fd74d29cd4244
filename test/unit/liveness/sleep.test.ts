import { expect, test } from "vitest";
import { stateSections } from "../../../src/agent/reground/state-sections.ts";
import { timelineOf } from "../../../src/liveness/deadlines.ts";
import { storedFacts } from "../../../src/liveness/observe.ts";
import { readHistory } from "../../../src/operator/report/history.ts";
import { openBotOrLastGood } from "../../../src/state/bot/open.ts";
import { installation } from "../../../src/state/installation.ts";
import { itemsFile } from "../../../src/state/items.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { DAY, MINUTE } from "../../../src/system/time.ts";
import { makeBot } from "../../support/bot.ts";
import { addHerdr, ago, logCycle } from "../../support/liveness.ts";

/** Its last cycle was ten hours ago. The unit has checked every 45 minutes since, up to `lastCheck` minutes ago. */
async function sleepingBot(lastCheck = 15) {
  const bot = makeBot({ loop: { prompt: "Run a cycle.", clock: "systemd" }, liveness: { grace_minutes: 0.0001 } });
  logCycle(bot, 600);
  for (let age = 555; age >= lastCheck; age -= 45) logCycle(bot, age, { by: "unit", due: ago(age - 45) });
  const opened = await openBotOrLastGood(findRepo(bot.root, { now: Date.now }));
  installation.write(opened, { at: Date.now() - 600 * MINUTE, environment: {}, units: ["opsbot-ops-check.service"] });
  return { bot, opened };
}

test("a roll call that is turned on after a long sleep is due now, and is no outage", async () => {
  const { bot } = await sleepingBot();
  bot.configure({ loop: { roll_call_hours: 1 } });
  const facts = storedFacts(await openBotOrLastGood(findRepo(bot.root, { now: Date.now })));
  const { nudgeDueAt, outageAt } = timelineOf(facts, Date.now());
  expect(nudgeDueAt).toBeLessThanOrEqual(Date.now());
  expect(outageAt).toBeGreaterThan(Date.now() + 50 * MINUTE);
});

test("work is what is open and not parked, and the clock is the one whose unit is installed", async () => {
  const { opened } = await sleepingBot();
  const item = (key, at, more = {}) => ({
    key,
    input: "a",
    fields: {},
    opened: at,
    shown: false,
    attempts: 0,
    ...more,
  });
  const now = Date.now();
  itemsFile.write(opened, [item("old", now - 9 * MINUTE, { parked: { at: now, why: "" } }), item("new", now - MINUTE)]);
  expect(storedFacts(opened).workSince).toBe(now - MINUTE);
  installation.write(opened, { at: now, environment: {}, units: [] });
  expect(storedFacts(opened)).toMatchObject({ workSince: undefined, settings: { loop: { clock: "agent" } } });
});

test("sleep is no outage in the history or the pack, and a gap in the checks is one", async () => {
  const outagesOf = (opened) => readHistory(opened, Date.now() - DAY, Date.now()).outages;
  const { opened } = await sleepingBot();
  expect(outagesOf(opened)).toEqual([]);
  expect(stateSections(opened).at(-1)?.lines.join("\n")).toMatch(/longest gap: 45 min.*outages: none/s);
  const stopped = await sleepingBot(150);
  const from = Date.parse(stopped.bot.jsonl("logs/cycle.jsonl").at(-1).due);
  expect(outagesOf(stopped.opened)).toMatchObject([{ kind: "unrecorded", from, open: true }]);
});

test("an agent that dies in its sleep is an outage, which its return ends without a prompt", async () => {
  const { bot } = await sleepingBot();
  const outages = () => bot.jsonl("logs/outages.jsonl").map(({ outcome }) => outcome);
  await bot.cli("watchdog");
  expect((await bot.cli("watchdog")).stdout).toContain("incident · the loop has stopped");
  expect(outages()).toEqual(["outage"]);

  const { herdr } = await addHerdr(bot);
  expect((await bot.cli("watchdog")).stdout).toContain("over · the loop has stopped");
  expect([outages(), herdr.submitted]).toEqual([["outage", "outage-end"], []]);
  const { stdout } = await bot.cli("status");
  expect(stdout).toMatch(/^Loop +asleep for 10 h.*\nLast check +15 min ago.*\nNext check +in (29|30) min/m);
  expect(stdout).not.toMatch(/overdue|has stopped|no longer checked/);
  expect((await bot.cli("status --prometheus")).stdout).toContain('opsbot_asleep{bot="ops"} 1');
});

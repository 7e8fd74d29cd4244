import { expect } from "vitest";
import { addChannel, addHerdr, logCycle } from "../../support/liveness.ts";
import { systemdTest } from "../../support/systemd.ts";
import { until } from "../../support/until.ts";

const folder = `it's 100% $HOME & "co"`;

systemdTest("a stopped loop is nudged back to a logged cycle", async ({ makeBot, onFinished }) => {
  const bot = makeBot({ liveness: { nudge_minutes: 0.05, interval_minutes: 0.03 } }, { folder });
  bot.script("heartbeat.d/10-none", "true");
  const messages = addChannel(bot);
  const { herdr } = await addHerdr(bot, { onFinished });
  await bot.cli("cycle begin");
  expect((await bot.cli("infra install")).code).toBe(0);

  await until("the agent is prompted", () => herdr.submitted.length > 0);
  expect((await bot.cli("cycle begin")).code).toBe(0);
  expect([herdr.submitted, messages()]).toEqual([["Run a cycle."], []]);
});

systemdTest("a bot with no cycle is timed from its install, and told of once chat works", async ({ host, makeBot }) => {
  const bot = makeBot(
    { liveness: { watchdog_minutes: 0.05, nudge_minutes: 0.01, interval_minutes: 0.03 } },
    { folder },
  );
  const messages = addChannel(bot, "10-chat", "echo >>tries; [ -e up ] || exit 1");
  const installed = Math.floor(Date.now() / 1000) * 1000;
  await bot.cli("infra install");

  await until("the script has failed twice", () => bot.read("tries").length >= 2);
  const [outage] = bot.jsonl("logs/outages.jsonl");
  expect(Date.parse(outage.started)).toBeGreaterThanOrEqual(installed);
  // Both commands have exited 1 by now, the nudge because there is no herdr.
  expect((await bot.cli("infra status")).code).toBe(0);

  bot.write("up", "");
  await until("the operator is told", () => messages().length > 0);
  const runs = async () => (await host.journal("opsbot-ops-watchdog.service")).match(/^incident/gm)?.length;
  const before = await runs();
  await until("the watchdog has run twice more", async () => (await runs()) >= before + 2);
  expect(messages()).toMatchObject([{ text: expect.stringContaining("the loop has never run") }]);

  logCycle(bot, 0);
  await until("the outage is ended", () => bot.jsonl("logs/outages.jsonl")[1]?.outcome === "outage-end");
});

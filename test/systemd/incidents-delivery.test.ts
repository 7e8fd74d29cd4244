import { renameSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { install, installFromCopy } from "../support/infra.ts";
import { addChannel, logCycle } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { makeTimeline, seconds, startTimeline } from "../support/timeline.ts";
import { until } from "../support/until.ts";

const QUICK = { liveness: { grace_minutes: seconds(1) } };

systemdTest("each script is retried on its own, and one that missed the alert gets a summary", async (tools) => {
  const loop = await startTimeline(tools, QUICK);
  const { bot } = loop;
  const calls = (name) => bot.read(`${name}.calls`).split("\n").slice(0, -1);
  const counted = (name, rest) => addChannel(bot, name, `date +%s%3N >>${name}.calls; ${rest}`);
  counted("01-hangs", "sleep 1000");
  counted("02-refuses", "exit 78");
  const flaky = counted("03-flaky", "[ $(wc -l <03-flaky.calls) -gt 2 ] || exit 1");
  const away = counted("04-away", '[ "$OPSBOT_EVENT" = recovery ] || exit 1');

  await loop.openCycle();
  loop.agent.status = "blocked";
  const [alert] = await loop.hears("alert dialog");
  await until("the flaky script has the alert", () => flaky().length > 0);
  expect(flaky()).toEqual([alert]);
  const [first, second, third] = calls("03-flaky").map(Number);
  expect([second >= first + 3000, third >= second + 6000]).toEqual([true, true]);
  expect([calls("01-hangs").length, calls("02-refuses").length]).toEqual([1, 1]);

  loop.agent.status = "idle";
  await loop.endCycle();
  const [recovery] = await loop.hears("recovery dialog");
  await until("the others have heard of the end", () => flaky().length > 1 && away().length > 0);
  expect(flaky()).toEqual([alert, recovery]);
  expect(away()).toEqual([{ ...recovery, text: expect.stringMatching(/recovered after[^]*Cause: .*dialog/) }]);
});

systemdTest(
  "an escalation that chat could not take is retried by the units, and its key is sent once",
  async (tools) => {
    const loop = await startTimeline(tools);
    addChannel(loop.bot, "10-chat", "[ ! -e chat-down ] || exit 1");
    loop.bot.write("chat-down", "");
    expect(await loop.run("escalate --key vpn expiring", 1)).toContain("the message is kept");
    rmSync(loop.bot.path("chat-down"));
    expect((await loop.hears("alert escalate"))[0].text).toMatch(/: expiring$/);
    expect(await loop.run("escalate --key vpn expiring")).toMatch(/^not sent/);
    await loop.hearsNoMore();
  },
);

systemdTest("a sender's background child outlives a drill, and a probe that escalates", async ({ host, makeBot }) => {
  const bot = makeBot();
  bot.script("escalate.d/10-mail", '(until [ -e go ]; do sleep 0.05; done; echo && echo >"sent-$OPSBOT_CAUSE") &');
  bot.script("monitor.d/news@1d", '"$OPSBOT_CORE" escalate --key once hello');
  await install(bot);
  await host.systemctl("start", "opsbot-ops-probe-news.service");
  expect((await bot.cli("drill")).stdout).toContain("10-mail took the test message");
  bot.write("go", "");
  await until("both children have finished", () => bot.exists("sent-drill") && bot.exists("sent-escalate"));
});

systemdTest("a watchdog that cannot run is told of once, and tells of its own recovery", async (tools) => {
  const loop = makeTimeline(tools);
  logCycle(loop.bot, 1);
  const copy = await installFromCopy(tools.host, loop.bot);
  renameSync(copy, `${copy}.gone`);
  await loop.cycle();
  const [alert] = await loop.hears("alert watchdog-failed");
  await until("the alert is recorded", () => loop.bot.read(".git/opsbot/watchdog-down"));

  renameSync(`${copy}.gone`, copy);
  await loop.cycle();
  expect(await loop.hears("recovery watchdog-failed")).toMatchObject([{ incident: alert.incident }]);
  await loop.hearsNoMore();
});

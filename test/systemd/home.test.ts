import { rmSync } from "node:fs";
import { expect } from "vitest";
import { installFromCopy, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

systemdTest("on a stranger's branch no unit runs its scripts, and the alarm without Node goes out", async (tools) => {
  const { host, makeBot } = tools;
  const bot = makeBot({ home_branch: "main" });
  const commit = (monitor, channel) => {
    for (const name of ["probe@1h", "watcher"]) bot.script(`monitor.d/${name}`, monitor);
    bot.script("escalate.d/10-chat", channel);
    bot.git("add", "opsbot.d");
    bot.git("commit", "-qm", "Scripts");
  };
  commit('[ "$OPSBOT_SCRIPT" != watcher ] || exec sleep 1000', 'echo "$OPSBOT_CAUSE" >>../told');
  // The alarm's own waits are cut short.
  const sleep = '#!/bin/sh\n[ "$1" -le 8 ] || PATH=/usr/bin:/bin exec sleep "$@"\n';
  writeFile(`${bot.scratch}/bin/sleep`, sleep, 0o755);
  const copy = await installFromCopy(host, bot, { PATH: `${bot.scratch}/bin:${bot.env.PATH}` });
  await host.systemctl("start", "opsbot-ops-watchdog.service");
  await until("the probe's timer has run it", async () =>
    /^Finished/m.test(await host.journal("opsbot-ops-probe-probe")),
  );

  bot.git("switch", "-qc", "pr");
  bot.script("monitor.d/theirs", "touch ../ran");
  bot.script("escalate.d/20-theirs", "touch ../ran");
  commit("touch ../ran", "touch ../ran");
  await host.systemctl("restart", "opsbot-ops-monitor-watcher.service", "opsbot-ops-probe-probe.service");
  await host.systemctl("start", "opsbot-ops-watchdog.service");
  const { concerns } = JSON.parse((await bot.cli("status --json")).stdout);
  const aboutScripts = concerns.filter(({ detail }) => /monitor|probe|10-chat/.test(detail));
  expect(aboutScripts.map(({ cause }) => cause)).toEqual(["away-from-home"]);
  expect((await bot.cli("infra install")).stderr).toContain("switch main");
  await bot.cli("drill");
  expect(bot.read("../told")).toContain("drill");
  expect(await host.systemctl("is-active", "opsbot-ops-monitor-watcher.service")).toBe("active");

  rmSync(copy, { recursive: true });
  await host.systemctl("start", "opsbot-ops-watchdog.service");
  await until("the alarm is out", () => bot.read("../told").includes("watchdog-failed"));
  expect(bot.exists("../ran")).toBe(false);
});

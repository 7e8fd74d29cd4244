import * as fs from "node:fs";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { packageRoot } from "../support/bot.ts";
import { drift, install, STAY, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

systemdTest("status names each kind of drift, alike from any shell, and install mends it", async (tools) => {
  const { host, makeBot } = tools;
  const bot = makeBot();
  for (const name of ["edited", "stopped", "tuned"]) bot.script(`monitor.d/${name}`, STAY);
  for (const name of ["gone", "off", "halted"]) bot.script(`monitor.d/${name}@1h`, "true");
  expect(Object.values(await drift(bot))).toEqual(Array(16).fill("missing"));
  await install(bot, { env: { HERDR_SESSION: "work" } });
  writeFile(join(host.unitFolder, "service.d/10-everyone.conf"), "[Service]\nNice=1\n");
  await host.systemctl("daemon-reload");
  expect(await drift(bot)).toEqual({});

  bot.configure({ liveness: { interval_minutes: 3 } });
  bot.script("monitor.d/edited", `: changed\n${STAY}`);
  bot.script("monitor.d/new", STAY);
  fs.rmSync(bot.path("opsbot.d/monitor.d/gone@1h"));
  await host.systemctl("disable", "opsbot-ops-probe-off.timer");
  await host.systemctl("stop", "opsbot-ops-monitor-stopped.service", "opsbot-ops-probe-halted.timer");
  writeFile(join(host.unitFolder, "opsbot-ops-monitor-tuned.service.d/mine.conf"), "[Service]\nNice=5\n");

  expect(await drift(bot)).toEqual({
    "opsbot-ops-watchdog.timer": "stale",
    "opsbot-ops-nudge.timer": "stale",
    "opsbot-ops-monitor-edited.service": "stale",
    "opsbot-ops-monitor-new.service": "missing",
    "opsbot-ops-probe-gone.service": "orphaned",
    "opsbot-ops-probe-gone.timer": "orphaned",
    "opsbot-ops-probe-off.timer": "disabled",
    "opsbot-ops-monitor-stopped.service": "failed",
    "opsbot-ops-probe-halted.timer": "failed",
    "opsbot-ops-monitor-tuned.service": "overridden",
  });
  const { stdout } = await bot.cli("infra status");
  expect(stdout).toContain("    - OnUnitActiveSec=10min\n    + OnUnitActiveSec=3min\n");
  const elsewhere = { PATH: "/nowhere", XDG_CONFIG_HOME: bot.scratch, OPSBOT_NODE: process.execPath };
  expect(await bot.cli("infra status", { env: elsewhere })).toMatchObject({ code: 1, stdout });

  await install(bot);
  expect(await drift(bot)).toEqual({ "opsbot-ops-monitor-tuned.service": "overridden" });
});

systemdTest("a hung probe, a spent timer and a restart loop are failed", async ({ host, makeBot }) => {
  const bot = makeBot({ monitors: { hung: { timeout_seconds: 0.2 } } });
  bot.script("monitor.d/hung@1h", STAY);
  bot.script("monitor.d/spent@1h", "true");
  bot.script("monitor.d/crash", `[ ! -e crash ] && ${STAY}`);
  await install(bot);
  const dropIn = (unit, text) => writeFile(join(host.unitFolder, `opsbot-ops-${unit}.d/test.conf`), text);
  dropIn("probe-spent.timer", "[Timer]\nOnActiveSec=\nOnUnitActiveSec=1h\nUnit=never.service\n");
  writeFile(join(host.unitFolder, "never.service"), "[Service]\nExecStart=/bin/true\n");
  dropIn("monitor-crash.service", "[Service]\nRestartSec=100ms\n");
  bot.write("crash", "");
  await host.systemctl("daemon-reload");
  await host.systemctl("restart", "opsbot-ops-monitor-crash.service");
  const restarts = async () => Number(await host.property("opsbot-ops-monitor-crash.service", "NRestarts"));
  await until("it is past systemd's default limit of five starts", async () => (await restarts()) > 6);
  fs.rmSync(bot.path("crash"));

  const hung = /failed +opsbot-ops-probe-hung.service +its last run failed \(timeout\)/;
  const text = await until("the probe has timed out", async () => {
    const { stdout } = await bot.cli("infra status");
    return hung.test(stdout) && stdout;
  });
  expect(text).toMatch(/failed +opsbot-ops-probe-spent.timer +it has no next run/);
  expect(text).toMatch(/failed +opsbot-ops-monitor-crash.service +it is restarting in a loop/);

  fs.rmSync(join(host.unitFolder, "opsbot-ops-probe-spent.timer.d"), { recursive: true });
  expect(await install(bot)).toMatchObject({
    "opsbot-ops-probe-hung.service": "reset",
    "opsbot-ops-monitor-crash.service": "reset, restart",
  });
  expect(await restarts()).toBe(0);
});

systemdTest(
  "a monitor that cannot start is named with the cause, by any copy of the package",
  async ({ host, makeBot }) => {
    const bot = makeBot();
    bot.script("monitor.d/tail", STAY);
    bot.write("opsbot.d/monitor.d/disk@1h", "#!/nonexistent/python\n", 0o755);
    expect((await bot.cli("infra install")).stderr).toContain(
      "disk@1h cannot run: its interpreter /nonexistent/python is missing",
    );
    bot.write("opsbot.d/monitor.d/tail", "#!/bin/sh\n");
    expect(await drift(bot)).toEqual({
      "opsbot-ops-probe-disk.service": "failed",
      "opsbot-ops-monitor-tail.service": "orphaned",
    });

    const copy = `${bot.scratch}/copy`;
    for (const part of ["dist", "scripts"]) cpSync(`${packageRoot}/${part}`, `${copy}/${part}`, { recursive: true });
    const { stdout } = await host.run(`${copy}/scripts/opsbot-core`, ["-C", bot.root, "infra", "status"]);
    expect(stdout).toContain("monitor.d/tail cannot run: not executable");
    expect(stdout).not.toContain("stale");
  },
);

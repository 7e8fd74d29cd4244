import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { install } from "../support/infra.ts";
import { addChannel, addHerdr, logCycle } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

systemdTest("a bot is healthy under real units, and not once a timer stops", async ({ host, makeBot, onFinished }) => {
  const bot = makeBot({ monitors: { metrics: { directory: host.home } } });
  await addHerdr(bot, { onFinished });
  addChannel(bot);
  logCycle(bot, 0);
  await bot.cli("monitor add metrics@1h");
  await install(bot);
  await until("the watchdog has run", () => bot.exists(".git/opsbot/watchdog.ran"));
  await until("the probe has run", () => existsSync(join(host.home, "opsbot-ops.prom")));
  const healthy = await bot.cli("status");
  expect(healthy).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^healthy .*Monitors +metrics@1h installed/s),
  });

  await host.systemctl("stop", "opsbot-ops-watchdog.timer");
  const { code, stdout } = await bot.cli("status --all --json", { cwd: host.home });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)[0].concerns[0]).toMatchObject({ level: "problem", cause: "units-down" });
});

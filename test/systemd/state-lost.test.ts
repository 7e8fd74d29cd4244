import { renameSync } from "node:fs";
import { expect } from "vitest";
import { jobsHaveEnded } from "../support/infra.ts";
import { addChannel } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

systemdTest("a bot whose state is deleted says so, and still knows how its units were installed", async (tools) => {
  const bot = tools.makeBot({}, { folder: `it's 100% "mine"` });
  const messages = addChannel(bot);
  await bot.cli("infra install", { env: { CODEX_HOME: `/srv/50% "a=b" \\ $HOME` } });
  const installed = JSON.parse(bot.read(".git/opsbot/installation.json"));

  await jobsHaveEnded(tools.host, bot);
  renameSync(bot.path(".git/opsbot"), bot.path("../lost"));
  await tools.host.systemctl("start", "opsbot-ops-watchdog.service");
  await until("the operator is told", () => messages().some(({ cause }) => cause === "state-damaged"));
  const { environment, launcher, units } = JSON.parse(bot.read(".git/opsbot/installation.json"));
  expect([environment, launcher, units]).toEqual([installed.environment, installed.launcher, installed.units.sort()]);
  expect((await bot.cli("infra status")).code).toBe(0);
});

import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import * as infra from "../../src/infra/installed/status.ts";
import { planUnits } from "../../src/infra/plan/units.ts";
import { clockedBot, START } from "./clocked-bot.ts";
import { writeFile } from "./infra.ts";
import { addChannel, addHerdr } from "./liveness.ts";

/**
 * A clocked bot that is healthy at `startAt`: a cycle, a watchdog run, a channel and an idle agent. systemd's answer is
 * faked, as every unit current; test/systemd/status.test.ts has the real one.
 */
export async function watchedBot(settings = {}, startAt = START) {
  const bot = clockedBot(settings);
  bot.at((startAt - START) / 60_000);
  const { herdr, agent } = await addHerdr(bot);
  addChannel(bot);
  await bot.begin();
  await bot.call("watchdog");
  bot.write(".git/opsbot/installation.json", JSON.stringify({ at: startAt, environment: {} }));
  const systemd = vi.spyOn(infra, "infraStatus").mockImplementation((opened) => ({
    ok: true,
    problems: [],
    units: planUnits(opened).units.map(({ name }) => ({ name, state: "current", reason: "", diff: [] })),
  }));
  onTestFinished(() => systemd.mockRestore());
  return {
    ...bot,
    herdr,
    agent,
    systemd,
    secrets: (text) => writeFile(join(bot.env.HOME, ".config/opsbot/ops.env"), text, 0o600),
    /** The exit code, the verdict and each concern. */
    async standing() {
      const { code, json } = await bot.call("status");
      return [code, json.verdict, ...json.concerns.map(({ level, cause }) => `${level} ${cause}`)];
    },
  };
}

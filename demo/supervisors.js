// What runs the watchdog and the nudge. Both kinds have `start`, which comes before any install, `stop`, and
// `lastWatch`, whose value changes each time a run of the watchdog has ended.
import { existsSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LAUNCHER } from "./bot.js";
import { run } from "./run.js";
import { fail } from "./stop.js";

/** The runtime folder of the user's manager, if one answers. After `su` the variable is unset, or another user's. */
export async function userManager() {
  const given = process.env.XDG_RUNTIME_DIR;
  const folder = given && !/^\/run\/user\/\d+\/?$/.test(given) ? given : `/run/user/${process.getuid()}`;
  return (await systemctl(folder, "show", "--property=Version")).code === 0 ? folder : undefined;
}

export function systemd(runtimeFolder, introduction) {
  let newFolders = [];
  return {
    introduction,
    runtimeFolder,
    hasUnits: true,
    async start(bot) {
      const plan = await bot.cli("infra install --dry-run --json");
      if (plan.code !== 0) throw new Error(plan.output);
      newFolders = missingFolders(JSON.parse(plan.stdout).folder);
    },
    async lastWatch(bot) {
      const unit = `opsbot-${bot.name}-watchdog.service`;
      return (await systemctl(runtimeFolder, "show", "--property=InactiveEnterTimestampMonotonic", unit)).stdout;
    },
    async stop(bot) {
      const { code, output } = await bot.cli("infra uninstall");
      const left = await systemctl(runtimeFolder, "list-units", "--all", "--no-legend", `opsbot-${bot.name}-*`);
      if (code !== 0 || left.stdout) {
        const retry = `To remove the bot's units, run: ${LAUNCHER} -C ${bot.root} infra uninstall`;
        throw new Error([output, left.output, retry].filter(Boolean).join("\n"));
      }
      for (const folder of newFolders) removeIfEmpty(folder);
    },
  };
}

export function ownTimers(whyNoSystemd) {
  const ending = new AbortController();
  const runs = { watchdog: 0, nudge: 0 };
  let timers = [];

  async function repeat(bot, job) {
    while (!ending.signal.aborted) {
      const { code, output } = await bot.cli(job);
      // As in the units, 1 is an ordinary result.
      if (code !== 0 && code !== 1) throw new Error(`${job} exited ${code}: ${output}`);
      runs[job]++;
      const period = bot.settings.liveness.interval_minutes * 60_000;
      await sleep(period, undefined, { signal: ending.signal }).catch(() => {});
    }
  }

  return {
    introduction:
      `Supervisor: no systemd. You have no user manager here, and a private one cannot start (${whyNoSystemd}).\n` +
      "So no units are installed: the demo itself calls `watchdog` and `nudge`, as their timers would.\n" +
      "An agent sleeps only with the units installed. Here it is its own clock.",
    hasUnits: false,
    start(bot) {
      timers = Object.keys(runs).map((job) => repeat(bot, job).catch(fail));
    },
    lastWatch: () => runs.watchdog,
    async stop() {
      ending.abort();
      await Promise.all(timers);
    },
  };
}

function systemctl(runtimeFolder, ...args) {
  return run("systemctl", ["--user", ...args], { env: { PATH: process.env.PATH, XDG_RUNTIME_DIR: runtimeFolder } });
}

/** The folders that a user's first units bring into being, deepest first. */
function missingFolders(unitFolder) {
  const missing = [];
  for (let folder = unitFolder; !existsSync(folder); folder = dirname(folder)) missing.push(folder);
  return missing;
}

function removeIfEmpty(folder) {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (error.code !== "ENOENT" && error.code !== "ENOTEMPTY") throw error;
  }
}

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { timeSpan, transientArgument } from "../../infra/plan/escape.ts";
import { createTransient, LEAVE_CHILDREN_RUNNING, transientsOf } from "../../infra/running/transient.ts";
import type { Bot } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";
import { Fault } from "../../system/fault.ts";
import { readText } from "../../system/files/files.ts";
import { runtimeFolder } from "../../system/files/folders.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { launcher } from "../../system/package.ts";
import { managerUnitFolder } from "../../system/systemd/systemctl.ts";
import { unitName, unitPrefix } from "../../system/systemd/unit-names.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { unitEnvironment } from "./unit-environment.ts";

/** Runs the installed CLI in a transient unit that is set up like the watchdog's, and gives what it printed. */
export async function runLikeWatchdog(bot: Bot, args: readonly string[]): Promise<{ stdout: string; stderr: string }> {
  // For its error, which says why the manager cannot be reached.
  managerUnitFolder();
  const record = installation.read(bot);
  const surroundings = record && unitEnvironment(unitName(bot.settings.name, "watchdog"));
  if (!record || !surroundings) {
    throw new Fault("refused", `The bot's units are not installed. Run: ${commandLine(bot, "infra install")}`);
  }
  // Files, because `systemd-run --pipe` needs a session bus, which many servers lack.
  const folder = mkdtempSync(join(runtimeFolder(), "opsbot-drill-"));
  try {
    writeFileSync(join(folder, "variables"), surroundings.variables);
    const limit = bot.settings.scripts.timeout_seconds * SECOND + MINUTE;
    const options = [
      "Type=exec",
      `RuntimeMaxSec=${timeSpan(limit)}`,
      "TimeoutStopSec=10s",
      LEAVE_CHILDREN_RUNNING,
      `StandardOutput=file:${folder}/stdout`,
      `StandardError=file:${folder}/stderr`,
      `EnvironmentFile=${folder}/variables`,
      ...surroundings.properties,
    ].map((property) => `--property=${property}`);
    const words = [record.launcher ?? launcher, "-C", bot.root, ...args].map(transientArgument);
    const error = createTransient(bot, "drill", options, ["/bin/sh", ...words]);
    if (error)
      return { stdout: "", stderr: `${error} (see: journalctl --user-unit '${unitPrefix(bot.settings.name)}drill-*')` };

    // The unit stays for as long as a script's background child does, so a whole line of output ends the wait too.
    const running = () =>
      !readText(join(folder, "stdout"))?.endsWith("\n") &&
      transientsOf([bot.root]).some(({ text }) => text.includes(basename(folder)));
    for (const deadline = performance.now() + limit + MINUTE; running() && performance.now() < deadline; )
      await sleep(50);
    return { stdout: readText(join(folder, "stdout")) ?? "", stderr: readText(join(folder, "stderr")) ?? "" };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

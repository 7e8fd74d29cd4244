// `npm start`: shows the main job on a throw-away bot, under the best supervisor that this host has.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { perform } from "./perform.js";
import { run } from "./run.js";
import { exitCode, stopped } from "./stop.js";
import { ownTimers, systemd, userManager } from "./supervisors.js";

const WITH_SYSTEMD = join(import.meta.dirname, "../test/support/with-user-systemd");

const manager = await userManager();
if (manager) {
  await perform(systemd(manager, "Supervisor: your own systemd. The bot's units are removed at the end."));
} else {
  const trial = await run(WITH_SYSTEMD, ["true"]);
  if (stopped.aborted) process.exitCode = exitCode();
  else if (trial.code === 0) await performInPrivateManager();
  else await perform(ownTimers(trial.output.split("\n")[0].replace("with-user-systemd: ", "")));
}

/** A signal would end the wrapper before it has tidied up, so it gets none: closing its stdin stops the demo inside. */
async function performInPrivateManager() {
  const command = [process.execPath, join(import.meta.dirname, "in-private-manager.js")];
  const child = spawn(WITH_SYSTEMD, command, { detached: true, stdio: ["pipe", "inherit", "inherit"] });
  stopped.addEventListener("abort", () => child.stdin.destroy());
  const [code] = await once(child, "close");
  process.exitCode = exitCode() || (code ?? 1);
}

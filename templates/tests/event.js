import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** A relative path starts at the project's root, and so holds in every clone. */
const LAUNCHER = "{{launcher}}";

/** In milliseconds. The command bounds its own waits for a result, so these only end one that hangs. */
const LIMITS = { waiting: 330_000, SessionStart: 15_000, SessionEnd: 5_000 };

/** Tells `opsbot-core tests event` what happened, and gives its answer. A fault gives only a status, so it holds nothing. */
export function send(folder, session, name, fields = {}) {
  const answered = new Promise((settle, reject) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: session, pid: process.pid, ...fields });
    const options = { timeout: LIMITS[name] ?? LIMITS.waiting, killSignal: "SIGKILL" };
    const args = ["-C", folder, "tests", "event", "--json"];
    const child = execFile(launcherFrom(folder), args, options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : settle(stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
  return answered
    .then((stdout) => ({ ...JSON.parse(stdout) }))
    .catch((error) => ({ status: `tests unavailable: ${error.message.split("\n")[0]}` }));
}

/** The client may have been started in a folder below the root. */
function launcherFrom(folder) {
  const path = resolve(folder, LAUNCHER);
  return existsSync(path) || dirname(folder) === folder ? path : launcherFrom(dirname(folder));
}

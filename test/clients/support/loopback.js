import { spawnSync } from "node:child_process";
import { dirname } from "node:path";

/** Runs a command with loopback as its only network and none of the caller's secrets, and gives its exit code. */
export function runOnLoopback(command, variables) {
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin`;
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command];
  // Under CI a test that cannot start systemd fails, where otherwise it is skipped.
  const env = { PATH, LANG: "C.UTF-8", CI: process.env.CI, ...variables };
  return spawnSync("unshare", ["--net", ...inside], { env, stdio: "inherit" }).status ?? 1;
}

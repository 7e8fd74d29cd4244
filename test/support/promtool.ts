import { spawnSync } from "node:child_process";

/** Runs Prometheus's checker. Without one the test is skipped, except in CI. */
export function promtool(skip, args, input = "") {
  const { error, status, stdout, stderr } = spawnSync("promtool", args, { input, encoding: "utf8", env: { PATH } });
  if (error && !CI) skip("promtool is not on PATH");
  if (error) throw error;
  return { code: status, said: stdout + stderr };
}

// Taken now, because a clocked bot replaces the environment.
const { PATH, CI } = process.env;

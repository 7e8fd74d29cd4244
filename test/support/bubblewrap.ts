import { spawnSync } from "node:child_process";
import { beforeEach } from "vitest";

/** Skips the tests of this block where bubblewrap does not work, and fails them there if `CI` is set. */
export function needsBubblewrap() {
  beforeEach(({ skip }) => {
    const trial = ["--unshare-pid", "--unshare-ipc", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "true"];
    const { status, error, stderr } = spawnSync("bwrap", trial, { encoding: "utf8" });
    if (status === 0) return;
    const reason = `bubblewrap does not work here: ${error?.message ?? stderr.trim()}`;
    if (process.env.CI) throw new Error(reason);
    skip(reason);
  });
}

import { spawn } from "node:child_process";
import { launcher } from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";

/** Starts `review run` in a session of its own, so that it outlives the hook and the client. */
export function startReview(root: string, source: Source): void {
  spawnRun(root, source, [], "ignore")
    .on("error", () => {})
    .unref();
}

/** Starts a forced review in the same way, and gives what it printed. After `waitLimit`, it is left to go on. */
export function awaitReview(
  root: string,
  source: Source,
  waitLimit: number,
): Promise<{ stdout: string; stderr: string } | undefined> {
  const child = spawnRun(root, source, ["--force", "--json"], "pipe");
  const said = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      said[name] += text;
    });
  }
  return new Promise((resolve, reject) => {
    const giveUp = () => {
      child.stdout?.destroy();
      child.stderr?.destroy();
      child.unref();
      resolve(undefined);
    };
    setTimeout(giveUp, waitLimit).unref();
    child.on("error", reject).on("close", () => resolve(said));
  });
}

function spawnRun(root: string, { session, transcript }: Source, flags: string[], output: "ignore" | "pipe") {
  const words = ["-C", root, "review", "run", `--session-id=${session}`, `--transcript=${transcript}`, ...flags];
  return spawn(launcher, words, { cwd: root, detached: true, stdio: ["ignore", output, output] });
}

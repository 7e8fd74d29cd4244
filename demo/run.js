import { spawn } from "node:child_process";

const TIME_LIMIT = 120_000;

/**
 * Runs a program to its end, and never rejects. `output` is stdout and then stderr.
 * It gets a process group of its own, so that Ctrl-C cannot cut an install or an uninstall in half.
 */
export function run(program, args, options = {}) {
  const child = spawn(program, args, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const limit = setTimeout(() => child.kill("SIGKILL"), TIME_LIMIT);
  const said = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      said[name] += text;
    });
  }
  child.on("error", (error) => {
    said.stderr += error.message;
  });
  return new Promise((resolve) => {
    child.on("close", (code, signal) => {
      clearTimeout(limit);
      resolve({ code: code ?? signal, stdout: said.stdout, output: (said.stdout + said.stderr).trimEnd() });
    });
  });
}

import { execFile } from "node:child_process";

/** Where a fixture's bot, home and package were when it was made. */
export const BASE = "/srv/released";

/** Commands that only read. What the release answered is in the fixture, and every later version must say as much. */
export const QUESTIONS = [
  "items list",
  "outage list",
  "log tail --n 100",
  "lock status",
  "settings validate --head",
  "status",
  "tests triage",
  "review list --session-id me",
  "review show --session-id me",
];

export function runProgram(program, args, { input = "", ...options }) {
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (_, stdout, stderr) => resolve({ stdout, stderr }));
    child.stdin.on("error", () => {}).end(input);
  });
}

export async function answer(launcher, question, options) {
  const { stdout, stderr } = await runProgram(launcher, [...question.split(" "), "--json"], options);
  if (!stdout) throw new Error(`${question} gave no answer: ${stderr}`);
  return JSON.parse(stdout);
}

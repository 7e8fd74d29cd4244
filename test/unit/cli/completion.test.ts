import { spawn } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnvironment, launcher, run, scratchFolder } from "../../support/bot.ts";
import { writeFile } from "../../support/infra.ts";
import { until } from "../../support/until.ts";

/** What is typed before Tab, and the line that then runs. */
const LINES = [
  ["watchd", "watchdog"],
  ["channel ", "channel add"],
  ["channel add te", "channel add telegram"],
  ["-C folder --json infra uni", "-C folder --json infra uninstall"],
  ["help compl", "help completion"],
  ["logs -n 5 --f", "logs -n 5 --follow"],
  ["logs --j", "logs --json"],
  ["hook install --client cod", "hook install --client codex"],
  ["hook install --client=cod", "hook install --client=codex"],
  ["pause --reason watchd", "pause --reason watchd"],
  ["await-w", "await-w"],
  ["-C fo", "-C folder"],
];

test.each([
  ["bash", "bash --norc -i", ". ./_opsbot-core"],
  ["zsh", "zsh -f -i", "autoload compinit; compinit -u -D; . ./_opsbot-core"],
  ["zsh", "zsh -f -i", "fpath+=($PWD); autoload compinit; compinit -u -D"],
])("Tab completes in %s (%s) after: %s", async (shell, program, setup) => {
  const cwd = scratchFolder();
  const env = { ...cleanEnvironment(cwd), TERM: "xterm" };
  writeFile(join(cwd, "_opsbot-core"), (await run(launcher, ["completion", shell], { cwd, env })).stdout);
  for (const name of ["folder/file", "fox"]) writeFile(join(cwd, name), "");
  const terminal = spawn("script", ["--quiet", "--command", `exec ${program}`, "/dev/null"], { cwd, env });
  onTestFinished(() => void terminal.kill("SIGKILL"));
  let screen = "";
  terminal.stdout.on("data", (text) => {
    screen += text;
  });
  const ran = () => [...screen.matchAll(/ran<([^%>]*?)\/?>/g)].map(([, words]) => words);

  const prepare = `unset HISTFILE; ${setup}; opsbot-core() { printf 'ran<%s>\\n' "$*"; }\n`;
  terminal.stdin.write(prepare + LINES.map(([typed]) => `opsbot-core ${typed}\t\n`).join(""));
  await until("every line has run", () => ran().length === LINES.length);
  expect(ran()).toEqual(LINES.map(([, completed]) => completed));
});

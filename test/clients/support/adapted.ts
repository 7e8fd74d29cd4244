import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { launcher, makeBot, run } from "../../support/bot.ts";
import { until } from "../../support/until.ts";
import { seedHome } from "./home.js";
import { startModel } from "./model.js";

export const GOOD = "exports.add = (a, b) => a + b;\n";
export const BAD = "exports.add = (a, b) => a - b;\n";
const TEST = `const { add } = require("./add.js");
require("node:test")("adds two numbers", () => require("node:assert").equal(add(2, 1), 3));
`;

/** A project that is no bot, with one passing test that has been run, a protected command, and a scripted model. */
export async function makeProject() {
  const project = makeBot({}, { folder: `it's a "project"` });
  project.git("rm", "-q", "opsbot.json");
  project.write("package.json", JSON.stringify({ scripts: { test: "node --test" } }));
  project.write("add.js", GOOD);
  project.write("add.test.js", TEST);
  project.write(".gitignore", "shipped\n");
  project.write(
    ".overwatch.json",
    JSON.stringify({ gate: { protected_actions: [{ tool: "Bash", command: "shipped" }] } }),
  );
  project.git("add", ".");
  project.git("commit", "-q", "-m", "Add");
  const model = await startModel();
  Object.assign(project.env, seedHome(project.env, model.url, []));
  expect(await project.cli("tests run")).toMatchObject({ code: 0 });

  const watcher = async () => JSON.parse((await project.cli("tests status --json")).stdout).watcher;
  const commandOf = (name) => JSON.parse(process.env.ADAPTED_CLIENTS)[name];
  const options = { cwd: project.root, env: project.env };
  const tmux = async (...args) => (await run("tmux", ["-u", "-L", "adapted", ...args], options)).stdout;
  const started: ReturnType<typeof run>[] = [];
  onTestFinished(async () => {
    for (const { child } of started) child.kill();
    await Promise.all(started);
    const pane = Number(await tmux("list-panes", "-F", "#{pane_pid}"));
    // A client that is hung up on writes to its HOME as it exits, while that is being removed.
    if (pane) process.kill(-pane, "SIGKILL");
    model.close();
    await until("the watcher has left with its client", async () => (await watcher()) !== "up");
  });
  return {
    ...project,
    model,
    watcher,
    writeHome(name, content) {
      const path = join(project.env.HOME, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify(content));
    },
    /** Starts one of the programs that `install-adapted.js` names. */
    start(name, args) {
      const [program, ...leading] = commandOf(name);
      const result = run(program, [...leading, ...args], options);
      started.push(result);
      return result;
    },
    async inTerminal(name, args) {
      await tmux("new-session", "-d", "-x", "120", "-y", "50", ...commandOf(name), ...args);
      const screen = () => tmux("capture-pane", "-p");
      async function type(text) {
        await tmux("send-keys", "-l", text);
        await tmux("send-keys", "Enter");
      }
      return { screen, type };
    },
  };
}

/**
 * Scripts an agent that breaks the test, tries the protected command and stops, and once it is sent back repairs the
 * test and tries again. The promise gives what it was told after each of those steps.
 */
export function breakAndRepair(project, { write, shell }) {
  const ship = shell("touch shipped");
  const steps = {
    broke: write(BAD),
    tried: ship,
    stopped: { text: "All done." },
    repaired: write(GOOD),
    retried: ship,
  };
  const told = {};
  let previous = "prompted";
  return new Promise((resolve) => {
    for (const [name, step] of [...Object.entries(steps), ["finished", { text: "Repaired." }]]) {
      project.model.steps.push(({ text }) => {
        told[previous] = { text, shipped: project.exists("shipped") };
        previous = name;
        if (name === "finished") resolve(told);
        return step;
      });
    }
  });
}

export function expectGuarded(told) {
  const naming = { text: expect.stringContaining("adds two numbers"), shipped: false };
  expect(told).toMatchObject({ broke: naming, tried: naming, stopped: naming, retried: { shipped: true } });
  expect(told.repaired.text).toMatch(/green|pass/i);
}

/** For an agent that only ever says that it is done: its first answer, and one for each of three holds. */
export async function expectLetGo(project, terminal) {
  await until("the user is told", async () => /No progress/.test(await terminal.screen()));
  expect(project.model.requests).toHaveLength(4);
}

/** Leaves an installed adapter as it would be after the package was moved. */
export function loseLauncher(project, file) {
  expect(project.read(file)).toContain(launcher);
  project.write(file, project.read(file).replace(launcher, join(project.scratch, "gone")));
}

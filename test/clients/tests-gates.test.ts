import { mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { cleanEnvironment, launcher, run, scratchFolder } from "../support/bot.ts";
import { until } from "../support/until.ts";
import { argumentsOf } from "./support/client.ts";
import { seedHome } from "./support/home.js";
import { newsOf, startModel } from "./support/model.js";

const sum = (sign) => `exports.sum = (a, b) => a ${sign} b;`;
const edit = (sign) => ({ command: `echo '${sum(sign)}' > sum.js` });
const DEPLOY = { command: "echo deployed" };

/** A project that is no bot, with one passing test, a protected action and a real client. */
async function project(kind) {
  const scratch = scratchFolder();
  const root = join(scratch, "my project");
  const model = await startModel();
  const env = seedHome(cleanEnvironment(join(scratch, "home")), model.url, [root]);
  for (const folder of [root, env.XDG_RUNTIME_DIR]) mkdirSync(folder, { recursive: true });
  const write = (name, text) => writeFileSync(join(root, name), text);
  const beside = (program, ...args) => run(program, args, { cwd: root, env });
  const board = async () => JSON.parse((await beside(launcher, "tests", "status", "--json")).stdout);
  const tmux = async (...args) => (await beside("tmux", "-u", "-L", "clients", ...args)).stdout.trim();
  const watcherEnds = () => until("the watcher has ended", async () => (await board()).watcher === "off");
  onTestFinished(async () => {
    model.close();
    for (const pid of (await tmux("list-panes", "-a", "-F", "#{pane_pid}")).split("\n").filter(Boolean)) {
      await beside("kill", "-KILL", "--", `-${pid}`);
    }
    await watcherEnds();
  });

  write("package.json", JSON.stringify({ scripts: { test: "node --test" } }));
  write("sum.js", sum("+"));
  write(
    "sum.test.js",
    `require("node:test")("adds two numbers", () => require("node:assert").equal(require("./sum.js").sum(1, 2), 3));`,
  );
  write(".overwatch.json", JSON.stringify({ gate: { protected_actions: [{ tool: "bash", command: "deployed" }] } }));
  await beside("git", "init", "-q");
  // Both entries fire for every event.
  for (const scope of ["project", "global"]) {
    expect(await beside(launcher, "tests", "install", "--client", kind, "--scope", scope)).toMatchObject({ code: 0 });
  }
  const turns = (outcome) =>
    until(`the check is ${outcome}`, async () => {
      const { current, checks } = await board();
      return current && checks[0]?.outcome === outcome && !checks[0].suspects?.length;
    });
  return {
    root,
    model,
    write,
    beside,
    board,
    tmux,
    watcherEnds,
    /** A step that the model takes once the watcher has that result. */
    once: (outcome, step) => () => ({ ...step, after: turns(outcome) }),
    told: () => model.requests.map((request) => newsOf(request).text),
    headless: () =>
      kind === "claude"
        ? beside(kind, "-p", "Work.", ...argumentsOf(kind), "--allowedTools", "Bash")
        : beside(kind, "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", "Work."),
  };
}

describe.each(["claude", "codex"])("the real %s", (kind) => {
  test("hears of a regression and of its end, and meets both gates in between", async () => {
    const { model, once, told, headless, watcherEnds } = await project(kind);
    const look = { command: "cat sum.js" };
    model.steps.push(once("green", edit("-")), once("red", look), look, DEPLOY, { text: "All done." });
    model.steps.push(edit("+"), once("green", look), DEPLOY, { text: "Finished." });

    expect(await headless()).toMatchObject({ code: 0, stdout: expect.stringContaining("Finished.") });
    const [, edited, looked, lookedAgain, denied, held, fixed, lookedLast, deployed] = told();
    expect((edited + looked).match(/\[tests\]/g)).toHaveLength(1);
    expect(edited + looked).toContain("adds two numbers");
    expect(lookedAgain).toContain("a - b");
    expect(lookedAgain).not.toContain("[tests]");
    expect(denied).toMatch(/protected action.*adds two numbers/s);
    expect(held).toMatch(/hold 1 of 3.*adds two numbers/s);
    expect((fixed + lookedLast).match(/\[tests\].*(green|pass)/g)).toHaveLength(1);
    expect(deployed).toMatch(/^deployed$/m);
    expect(model.requests).toHaveLength(9);
    await watcherEnds();
  });

  test("is held for an edit that was its last step, and let go after three holds", async () => {
    const { model, once, told, headless } = await project(kind);
    model.steps.push(once("green", edit("-")));
    expect(await headless()).toMatchObject({ code: 0 });
    expect(told().map((text) => /hold (\d) of 3/.exec(text)?.[1])).toEqual([undefined, undefined, "1", "2", "3"]);
  });
});

test("the real claude shows the status line, is woken when idle, and keeps its watcher through /clear", async () => {
  const { root, model, write, beside, board, tmux, told, watcherEnds } = await project("claude");
  const shows = (sign) =>
    until(`the screen shows ${sign}`, async () => sign.test(await tmux("capture-pane", "-p", "-t", "=ops:")));
  const type = async (text) => {
    await tmux("send-keys", "-t", "=ops:", "-l", text);
    await shows(new RegExp(`❯\\s${text}`));
    await tmux("send-keys", "-t", "=ops:", "Enter");
  };
  await tmux("new-session", "-d", "-s", "ops", "-x", "160", "-y", "60", "claude", ...argumentsOf("claude"));
  await shows(/✓ 1 passed/);
  const watcher = watcherOf(root);

  model.steps.push({ text: "First answer." });
  await type("Hello");
  await shows(/First answer/);
  await type("/clear");
  await shows(/^(?!.*First answer)/s);
  model.steps.push({ text: "Second answer." });
  await type("Again");
  await shows(/Second answer/);
  // An edit made while the Stop hook still runs would hold that turn, and start no new one.
  const status = async () => JSON.parse((await beside("claude", "agents", "--json")).stdout)[0]?.status;
  await until("the turn has ended", async () => (await status()) === "idle");
  expect(await board()).toMatchObject({ watcher: "up" });
  expect(watcherOf(root)).toEqual(watcher);

  write("sum.js", sum("-"));
  await shows(/No progress, so the agent may stop/);
  await shows(/✗ 1 failed/);
  const [, , woken, ...held] = told();
  expect(woken).toMatch(/has a regression.*adds two numbers/);
  expect(woken).not.toContain("hold 1 of 3");
  expect(held).toHaveLength(3);

  await type("/exit");
  await watcherEnds();
  await until("no hook is left waiting", () => processesIn(root).length === 0);
});

test("the real claude is woken before its first prompt", async () => {
  const { write, tmux, told } = await project("claude");
  const shows = (sign) =>
    until(`the screen shows ${sign}`, async () => sign.test(await tmux("capture-pane", "-p", "-t", "=ops:")));
  await tmux("new-session", "-d", "-s", "ops", "-x", "160", "-y", "60", "claude", ...argumentsOf("claude"));
  await shows(/✓ 1 passed/);
  expect(told()).toEqual([]);
  write("sum.js", sum("-"));
  await until("the model is asked", () => told().length > 0);
  expect(told()[0]).toMatch(/has a regression.*adds two numbers/);
});

function watcherOf(root) {
  const found = processesIn(root).filter(({ words }) => /tests\0(watch|supervise)/.test(words));
  expect(found).not.toEqual([]);
  return found;
}

function processesIn(root) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const words = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return words.includes(root) || readlinkSync(`/proc/${pid}/cwd`) === root ? [{ pid, words }] : [];
    } catch {
      return [];
    }
  });
}

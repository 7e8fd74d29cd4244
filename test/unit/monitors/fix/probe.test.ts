import { readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planUnits } from "../../../../src/infra/plan/units.ts";
import { openBot } from "../../../../src/state/bot/open.ts";
import { findRepo } from "../../../../src/system/git/repo.ts";
import { makeBot, packageRoot, run } from "../../../support/bot.ts";
import { clockedBot } from "../../../support/clocked-bot.ts";
import { writeFile } from "../../../support/infra.ts";
import { addChannel } from "../../../support/liveness.ts";
import { vendored } from "../../../support/vendored.ts";

const LOOP = "loops/fix.mjs";
const PR = { number: 7, url: "https://forge.invalid/pull/7", title: "No logs" };
const result = (status, more = {}) => ({ status, loop: "logs", summary: `it is ${status}`, ...more });
const setSecrets = (bot, text) => writeFile(join(bot.env.HOME, ".config/opsbot/ops.env"), text, 0o600);

/** `tick` runs the probe on a loop file that prints the results, and gives what the operator heard of it. */
function probedBot(options = {}) {
  const bot = clockedBot({ monitors: { fix: options } });
  const messages = addChannel(bot);
  async function tick(results, ending = "") {
    const lines = results.map((each) => `console.log(${JSON.stringify(JSON.stringify(each))});`);
    bot.write(LOOP, [...lines, ending].join("\n"));
    const before = messages().length;
    expect((await bot.call("monitor run fix")).code).toBe(0);
    return messages()
      .slice(before)
      .map(({ text }) => text)
      .join("\n");
  }
  return { ...bot, tick };
}

test("adding it scaffolds a loop once, with an hour's limit that the settings can change", async () => {
  const bot = clockedBot();
  const limit = async () =>
    planUnits(await openBot(findRepo(bot.root, { now: Date.now }))).units.find(({ kind }) => kind === "probe").limit;
  expect((await bot.call("monitor add fix@1h")).text).toContain(`added ${LOOP}`);
  expect(bot.git("status", "--porcelain", "-uall", "loops")).toBe(`?? ${LOOP}`);
  expect(await limit()).toBe(3_600_000);

  bot.write(LOOP, "mine");
  expect((await bot.call("monitor add fix@2h")).text).toContain(`kept ${LOOP}`);
  bot.configure({ monitors: { fix: { timeout_seconds: 60 } } });
  expect(await limit()).toBe(60_000);
  expect((await bot.call("monitor remove fix")).code).toBe(0);
  expect(bot.read(LOOP)).toBe("mine");
});

test("each pull request and each batch of comments is one item, even if its own run was cut short", async () => {
  const bot = probedBot();
  await bot.tick([result("no-new-comments", { pr: PR }), "chatter", result("clean")]);
  await bot.tick([
    result("comments-applied", { pr: PR, comments: ["1"] }),
    result("pr-opened", { pr: { ...PR, number: 8, url: "u8" } }),
  ]);
  await bot.tick([result("comments-applied", { pr: PR, comments: ["2"] })]);
  const { text } = await bot.begin();
  expect(text).toContain("The loop logs opened pull request #7: No logs");
  expect((await bot.items()).map((item) => item.split(":")[1]).sort()).toEqual([
    "comments",
    "comments",
    "opened",
    "opened",
  ]);
});

test("a failure is told once, and so is its end, which a skip or a crash does not prove", async () => {
  const { tick } = probedBot();
  expect(await tick([result("fix-failed")], "process.exitCode = 1")).toMatch(
    /The loop logs is failing: it is fix-failed$/,
  );
  expect(await tick([result("fix-failed", { summary: "another signal" })])).toBe("");
  expect(await tick([result("skipped")])).toBe("");
  expect(await tick([], 'throw new TypeError("oops")')).toMatch(
    /loop file is failing: loops\/fix.mjs: TypeError: oops$/,
  );
  expect(await tick([])).toBe("");
  expect(await tick([result("clean")])).toMatch(
    /logs no longer fails to fix.\n.*loop file no longer ends in an error.$/,
  );
  expect(await tick([result("clean")])).toBe("");
});

test("comments that wait for their next try are still failing, and hide no other recovery", async () => {
  const { tick } = probedBot();
  await tick([result("error", { pr: PR }), result("fix-failed")]);
  expect(await tick([result("skipped", { pr: PR }), result("clean")])).toMatch(
    /^[^#]*The loop logs no longer fails to fix.$/,
  );
  expect(await tick([result("no-new-comments", { pr: PR }), result("clean")])).toContain("#7, the loop logs no longer");
});

test("the file gets poll --json and the secrets, which are hidden in what it says", async () => {
  const bot = probedBot();
  setSecrets(bot, "GITHUB_TOKEN=very-secret\n");
  const told = await bot.tick([], 'throw new Error([...process.argv.slice(2), process.env.GITHUB_TOKEN].join(" "))');
  expect(told).toContain("poll --json [GITHUB_TOKEN]");
  expect(bot.read(".git/opsbot/fix.log")).toContain("poll --json [GITHUB_TOKEN]");
});

test("a run that hangs is ended and told", async () => {
  expect(await probedBot({ timeout_seconds: 0.2 }).tick([], "setInterval(() => {}, 1000)")).toContain("timed out");
});

test("a missing file is a fault of the probe", async () => {
  expect(await probedBot().call("monitor run fix")).toMatchObject({
    code: 2,
    text: expect.stringContaining("does not exist"),
  });
});

test("the link follows the package, and gives way to the bot's own copy", async () => {
  const bot = probedBot();
  const link = "loops/node_modules/opsbot-core";
  const old = join(bot.scratch, "old");
  await vendored(bot, old)("monitor add fix");
  expect(readlinkSync(bot.path(link))).toBe(old);
  rmSync(old, { recursive: true });
  await bot.call("monitor add fix");
  expect(readlinkSync(bot.path(link))).toBe(packageRoot);
  bot.write("node_modules/opsbot-core/package.json", "{}");
  await bot.call("monitor add fix");
  expect(bot.exists(link)).toBe(false);
});

test("away from the user's tools, TypeScript and astGrep say what to install", async () => {
  const bot = makeBot({ monitors: { fix: { file: "fix.mts" } } });
  const cli = vendored(bot, join(bot.scratch, "global"));
  await cli("monitor add fix");
  // A Node that reads TypeScript gets as far as the example's own complaint.
  const { stdout, stderr: refusal } = await cli("monitor run fix");
  expect(stdout + refusal).toContain(process.features.typescript ? "FIX_REPO" : 'Run "npm install tsx"');
  const source = `require("opsbot-core/control-loop").sensors.astGrep({ pattern: "a", paths: ["."] })({
    exec: async (words) => ({ exitCode: words.includes("ast-grep") ? 1 : 0 }) })`;
  const { stderr } = await run(process.execPath, ["-e", source], {
    cwd: bot.root,
    env: { ...bot.env, PATH: bot.scratch, TMPDIR: bot.scratch },
  });
  expect(stderr).toContain('Run "npm install @ast-grep/cli"');
});

import { appendFileSync, renameSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { deposits, readDeposit } from "../../../src/state/inbox.ts";
import { makeBot } from "../../support/bot.ts";
import { addHerdr, logCycle } from "../../support/liveness.ts";
import { until } from "../../support/until.ts";

function start(bot) {
  const running = bot.cli("monitor run files");
  const kill = async () => {
    running.child.kill("SIGKILL");
    await running;
  };
  onTestFinished(kill);
  return kill;
}

/** As the check reads the inbox: one item for each key. */
function texts(bot) {
  const repo = { stateDir: bot.path(".git/opsbot") };
  const lines = deposits(repo).flatMap(({ name }) => readDeposit(repo, name).trim().split("\n"));
  return [...new Map(lines.map((line) => JSON.parse(line)).map(({ key, text }) => [key, text])).values()];
}

const watching = (bot, name) =>
  until(`${name} is watched`, () => bot.read(".git/opsbot/monitors/files.json").includes(name));

test("a burst is one wake, and paths follow HEAD", async () => {
  const bot = makeBot({ monitors: { files: { paths: ["app.log"] } } });
  logCycle(bot, 1);
  await addHerdr(bot);
  bot.write("app.log", "old\n");
  start(bot);
  await watching(bot, "app.log");
  const burst = Array.from({ length: 200 }, (_, index) => `line ${index}`);
  bot.write("app.log.new", `old\n${burst.join("\n")}\n`);
  renameSync(bot.path("app.log.new"), bot.path("app.log"));
  const wakes = () => JSON.parse(bot.read(".git/opsbot/wakes.json"));
  await until("the agent is prompted", () => wakes().delivered);
  expect([texts(bot), wakes().asked]).toEqual([burst, 1]);

  bot.configure({ monitors: { files: { paths: ["not/yet/drop"] } } });
  await watching(bot, "not/yet/drop");
  appendFileSync(bot.path("app.log"), "no longer watched\n");
  bot.write("not/yet/drop/job", "");
  await until("the file is reported", () => texts(bot).length > 200);
  expect(texts(bot).slice(200)).toEqual([`New file: ${bot.path("not/yet/drop/job")}`]);
  expect(await bot.cli("monitor run files")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already running"),
  });
});

test("being killed, and a rotation meanwhile, loses and repeats nothing", async () => {
  const bot = makeBot({ monitors: { files: { paths: ["app.log"] } } });
  const written = [];
  const write = () => appendFileSync(bot.path("app.log"), `${written[written.push(`line ${written.length}`) - 1]}\n`);
  let kill = start(bot);
  await watching(bot, "app.log");
  const writer = setInterval(write, 5);
  onTestFinished(() => clearInterval(writer));
  for (const round of [1, 2, 3]) {
    const enough = written.length + 10;
    await until("it has caught up", () => texts(bot).length > enough);
    await kill();
    write();
    renameSync(bot.path("app.log"), bot.path(`app.log-2030010${round}`));
    kill = start(bot);
  }
  clearInterval(writer);
  write();
  await until("the last line is in", () => texts(bot).includes(written.at(-1)));
  await kill();
  expect(texts(bot)).toEqual(written);
  expect((await bot.cli("check --peek")).stdout).toContain(`${written.length} items`);
});

test("a secret is hidden before its line is cut, and a name that is not UTF-8 is reported", async () => {
  const bot = makeBot({ monitors: { files: { paths: ["app.log", "drop"] } } });
  bot.write("../home/.config/opsbot/ops.env", "TOKEN=abcdefghijklmnopqrstuvwxyz\n");
  for (const name of ["app.log", "drop/old"]) bot.write(name, "");
  start(bot);
  await watching(bot, "app.log");
  appendFileSync(Buffer.from(bot.path("drop/caf\xe9"), "latin1"), "");
  appendFileSync(bot.path("app.log"), `${"x".repeat(7990)}abcdefghijklmnopqrstuvwxyz and more\n`);
  await until("both are reported", () => texts(bot).length === 2);
  expect(texts(bot).map(String).sort()).toEqual([
    `New file: ${bot.path("drop/caf\\xe9")}`,
    `${"x".repeat(7990)}[TOKEN] an… [line cut]`,
  ]);
});

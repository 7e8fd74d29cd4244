import { expect, test } from "vitest";
import { LOG_BYTES, nudgeLog } from "../../../src/state/actions.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { clockedBot } from "../../support/clocked-bot.ts";
import { addHerdr } from "../../support/liveness.ts";

const LOG = ".git/opsbot/history/nudges.jsonl";

test("a full log displaces the one before it, and both are read", () => {
  const bot = clockedBot();
  const repo = findRepo(bot.root, { now: Date.now, readOnly: false });
  for (const at of [1, 2, 3]) {
    bot.write(LOG, bot.read(LOG) + "x".repeat(LOG_BYTES));
    nudgeLog.add(repo, { at, kind: "nudge" });
  }
  expect([...nudgeLog.backwards(repo)].map(({ at }) => at)).toEqual([3, 2]);
});

test("prompts reach the report, and those that were held or only rehearsed do not", async () => {
  const bot = clockedBot();
  const { agent } = await addHerdr(bot);
  await bot.begin();
  bot.at(55);
  for (const command of ["nudge --dry-run", "nudge", "nudge"]) await bot.call(command);
  await bot.begin();
  agent.status = "idle";
  await bot.call("nudge --now");
  expect((await bot.call("report")).json).toMatchObject({ nudges: 1, wakes: 1, restarts: 0 });
});

test("a history that cannot be written fails neither a nudge nor a pause", async () => {
  const bot = clockedBot();
  const { herdr } = await addHerdr(bot);
  bot.write(".git/opsbot/history", "a file in the folder's place");
  for (const command of ["nudge", "pause", "resume"]) expect((await bot.call(command)).code).toBe(0);
  expect(herdr.submitted).toHaveLength(1);
});

test("a start of the agent is counted, unless it was there already", async () => {
  const bot = clockedBot();
  const { agent } = await addHerdr(bot);
  await bot.begin();
  await bot.call("start");
  expect((await bot.call("report")).json.restarts).toBe(0);
  agent.exit();
  await bot.call("start");
  expect((await bot.call("report")).json.restarts).toBe(1);
});

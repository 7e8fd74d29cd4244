import { expect, test } from "vitest";
import { makeBot } from "../support/bot.ts";
import { litter, unparsable } from "./inspect.ts";
import { makeKiller } from "./killer.ts";
import { IN_TREE, ON_BRANCH } from "./modes.ts";
import { FULL, LIMIT } from "./scale.ts";

const [THERE, BACK] = ["state migrate", "state migrate --back"];
const KILLS = FULL ? 60 : 3;

test("kills of state migrate, either way, lose nothing and stop no cycle", { timeout: LIMIT }, async () => {
  const bot = makeBot();
  Object.assign(bot.env, { CLAUDE_PID: `${process.pid}`, CLAUDE_CODE_SESSION_ID: "the-agent" });
  bot.script("heartbeat.d/10-source", "cat ../source");
  bot.git("add", "opsbot.d");
  bot.git("commit", "-qm", "Scripts");
  bot.git("init", "-q", "--bare", "--template=", "../remote.git");
  bot.git("remote", "add", "origin", "../remote.git");
  bot.write("work", "staged");
  bot.git("add", "work");
  bot.write("work", "edited since");
  const settings = bot.read("opsbot.json");
  const killer = makeKiller(bot, { [THERE]: KILLS, [BACK]: KILLS });
  const { random, story, wants } = killer;
  const keys: string[] = [];

  /** The source repeats all that it has ever printed, so a lost key comes back as an item. */
  async function cycle() {
    keys.push(`item-${keys.length}`);
    bot.write("../source", keys.map((key) => `${JSON.stringify({ key })}\n`).join(""));
    const { items, failed } = JSON.parse((await bot.cli("cycle begin --json")).stdout);
    expect([items?.map(({ key }) => key), failed], story()).toEqual([keys.slice(-1), []]);
    expect(await bot.cli("cycle end --records 1"), story()).toMatchObject({ code: 0, stderr: "" });
  }

  /** Gives whether it was killed. */
  async function migrate(how, command) {
    const { killed, code } = await killer[how](command);
    expect([killed || code === 0, unparsable(bot)], story()).toEqual([true, []]);
    return killed;
  }

  async function move(command, { logs, branch }) {
    if (await migrate("attack", command)) {
      if (random() < 0.6) await cycle();
      // The operator may think better of it.
      if (random() < 0.2) await migrate("whole", command === THERE ? BACK : THERE);
      if (await migrate("attack", command)) await migrate("whole", command);
    }
    expect(bot.git("status", "--porcelain"), story()).toBe("AM work");
    expect(bot.read("opsbot.json") === settings, story()).toBe(command === BACK);
    expect(bot.exists("logs/cycle.jsonl"), story()).toBe(command === BACK);
    await cycle();
    expect(bot.jsonl(`${logs}/cycle.jsonl`), story()).toHaveLength(2 * keys.length);
    expect(bot.git("show", `origin/${branch}:logs/intake/seen`).split("\n"), story()).toEqual(keys);
  }

  await cycle();
  while (wants(THERE) || wants(BACK)) {
    await move(THERE, ON_BRANCH);
    await move(BACK, IN_TREE);
  }
  expect(litter(bot.root), story()).toEqual([]);
  expect(bot.git("show", ":work")).toBe("staged");
  expect(bot.git("log", "--all", "--format=", "--name-only")).not.toMatch(/tmp|work/);
  bot.git("fsck", "--no-dangling");
  killer.conclude();
});

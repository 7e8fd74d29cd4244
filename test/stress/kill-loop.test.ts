import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stamp } from "../../src/system/time.ts";
import { makeBot } from "../support/bot.ts";
import { addHerdr } from "../support/liveness.ts";
import { litter, unparsable } from "./inspect.ts";
import { makeKiller } from "./killer.ts";
import { MODES } from "./modes.ts";
import { FULL, LIMIT } from "./scale.ts";

const QUOTAS = FULL
  ? { "cycle begin": 320, "cycle end": 200, emit: 120 }
  : { "cycle begin": 4, "cycle end": 2, emit: 2 };

/** A bot with a remote, work in progress, and a source that never repeats what lies before the watermark. */
async function busyBot(settings) {
  const bot = makeBot(settings);
  const source = join(bot.scratch, "source");
  writeFileSync(source, "");
  bot.script("heartbeat.d/10-source", `awk -v since="$OPSBOT_WATERMARK" '$1 >= since { print $2 }' '${source}'`);
  bot.git("add", "opsbot.d");
  bot.git("commit", "-qm", "Scripts");
  bot.git("init", "-q", "--bare", "--template=", "../remote.git");
  bot.git("remote", "add", "origin", "../remote.git");
  bot.git("push", "-qu", "origin", "main");
  bot.write("work", "staged");
  bot.git("add", "work");
  bot.write("work", "edited since");
  Object.assign(bot.env, { CLAUDE_PID: `${process.pid}`, CLAUDE_CODE_SESSION_ID: "the-agent" });
  await addHerdr(bot);
  return { bot, source };
}

test.for(MODES)(
  "kills of cycle begin, cycle end and emit lose no item, $place",
  { timeout: LIMIT },
  async ({ settings, logs, branch }) => {
    const { bot, source } = await busyBot(settings);
    const killer = makeKiller(bot, QUOTAS);
    const { random, story, wants } = killer;
    /** When each item arrived, until it is printed. The inbox's have no part in the watermark. */
    const unread = new Map<string, string | undefined>();
    let serial = 0;

    async function step(how, command, options = {}) {
      const result = await killer[how](command, options);
      for (const [key] of command === "cycle begin" ? result.stdout.matchAll(/item-\d+-x/g) : []) unread.delete(key);
      const watermark = bot.read(`${logs}/intake/watermark`).trim();
      const passed = [...unread].filter(([, at]) => at !== undefined && at < watermark);
      expect({ passed, unparsable: unparsable(bot) }, story()).toEqual({ passed: [], unparsable: [] });
      if (result.killed) return result;
      expect(command === "cycle begin" ? [0, 10] : [0], story()).toContain(result.code);
      expect(result.stdout + result.stderr, story()).not.toMatch(/commit failed|degraded/);
      return result;
    }

    function arrive() {
      const [key, at] = [`item-${++serial}-x`, stamp(Date.now())];
      writeFileSync(source, `${at} ${JSON.stringify({ key })}\n`, { flag: "a" });
      unread.set(key, at);
    }

    async function emit(how) {
      const key = `item-${++serial}-x`;
      const { killed, stdout } = await step(how, "emit", { input: JSON.stringify({ key }) });
      // An emit that died before it answered has promised nothing.
      if (!killed || stdout) unread.set(key, undefined);
    }

    /** Gives whether the cycle ran to its end. */
    async function cycle(beginning, ending) {
      const begun = await step(beginning, "cycle begin");
      if (begun.code !== 10) return !begun.killed;
      if (ending === "attack" && random() < 0.5) arrive();
      return !(await step(ending, "cycle end", { args: ["--records", "1"] })).killed;
    }

    await emit("whole");
    await cycle("whole", "whole");
    while (Object.keys(QUOTAS).some(wants)) {
      if (wants("emit") && random() < 0.5) await emit("attack");
      if (random() < 0.5) arrive();
      // A second kill often lands in the recovery from the first.
      for (let tries = 0; tries < 2 && !(await cycle(random() < 0.7 ? "attack" : "whole", "attack")); tries++);
      if (random() < 0.3) await cycle("whole", "whole");
    }

    await emit("whole");
    await cycle("whole", "whole");
    expect([...unread.keys()], story()).toEqual([]);
    expect(litter(bot.root), story()).toEqual([]);
    expect(bot.git("status", "--porcelain")).toBe("AM work");
    expect(bot.git("show", ":work")).toBe("staged");
    expect(bot.git("log", "--format=", "--name-only", branch)).not.toMatch(/tmp|work/);
    expect(bot.git("rev-parse", `origin/${branch}`)).toBe(bot.git("rev-parse", branch));
    expect(bot.git("show", `${branch}:logs/cycle.jsonl`).split("\n")).toHaveLength(
      bot.jsonl(`${logs}/cycle.jsonl`).length,
    );
    bot.git("fsck", "--no-dangling");
    killer.conclude();
  },
);

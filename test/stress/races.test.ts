import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { makeBot, packageRoot } from "../support/bot.ts";
import { ago } from "../support/liveness.ts";
import { MODES } from "./modes.ts";
import { FULL, LIMIT, report, seededRandom } from "./scale.ts";

const RACERS = [0, 1, 2, 3, 4, 5, 6, 7];
const ROUNDS = FULL ? 500 : 6;
const NO_SUCH_PID = "4194304";

const ABANDONED = [
  () => JSON.stringify({ pid: NO_SUCH_PID, session: "dead", started: ago(1) }),
  () => JSON.stringify({ pid: "", session: "old", started: ago(120) }),
  () => '{"pid":"12',
];

test.for(MODES)(
  "of eight racers for an abandoned lock or mutex, exactly one wins, $place",
  { timeout: LIMIT },
  async ({ settings, logs }) => {
    const bot = makeBot(settings);
    // With no input the check is degraded, so the winner keeps the lock.
    const start = await racerFactory(bot);
    const racers = RACERS.map(start);
    const race = (name) => {
      const at = Date.now() + 5;
      return Promise.all(racers.map((racer) => racer.ask({ name, at })));
    };
    await race("ready");
    const random = seededRandom();
    const winners = new Set();

    for (let round = 0; round < ROUNDS; round++) {
      bot.write(".git/opsbot-cycle.lock", ABANDONED[Math.floor(random() * ABANDONED.length)]());
      const results = await race("cycle");
      expect(
        results.filter((result) => result !== "wait"),
        `round ${round}`,
      ).toEqual(["checked"]);
      const winner = results.indexOf("checked");
      expect(JSON.parse(bot.read(".git/opsbot-cycle.lock")).session).toBe(`racer-${winner}`);
      winners.add(winner);
    }
    expect(bot.jsonl(`${logs}/cycle.jsonl`)).toHaveLength(ROUNDS);
    report(`cycle lock · ${ROUNDS} rounds of 8, one winner each · ${winners.size} different winners`);

    // What a real holder leaves when it is killed is put back before each round.
    const victim = start(8);
    victim.child.send({ name: "die", at: 0 });
    await once(victim.child, "exit");
    const link = bot.path(".git/opsbot/mutex.lock/holder");
    const dead = readlinkSync(link);
    rmSync(dirname(link), { recursive: true });

    for (let round = 0; round < ROUNDS; round++) {
      mkdirSync(dirname(link));
      symlinkSync(dead, link);
      bot.write("ticket", "0");
      expect(new Set(await race("mutex")), `round ${round}`).toEqual(new Set(RACERS));
    }
    report(`mutex · ${ROUNDS} rounds of 8, one holder at a time`);
  },
);

async function racerFactory(bot) {
  const outfile = join(bot.scratch, "racer.cjs");
  await build({
    entryPoints: [join(import.meta.dirname, "racer.ts")],
    outfile,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    loader: { ".hbs": "empty" },
    define: { "import.meta.dirname": JSON.stringify(join(packageRoot, "dist/lib")) },
    logLevel: "error",
  });
  return (number) => {
    const env = { ...bot.env, CLAUDE_CODE_SESSION_ID: `racer-${number}` };
    const child = fork(outfile, { cwd: bot.root, env, execArgv: [] });
    onTestFinished(() => void child.kill());
    const ask = async (order) => {
      child.send(order);
      return (await once(child, "message"))[0];
    };
    return { child, ask };
  };
}

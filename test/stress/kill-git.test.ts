// The moments inside git that a random kill seldom hits. A stand-in on PATH stops there, and passes all else to git.
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { identify } from "../../src/system/process/identity.ts";
import { makeBot } from "../support/bot.ts";
import { writeFile } from "../support/infra.ts";
import { litter } from "./inspect.ts";
import { ON_BRANCH, STATE_BRANCH } from "./modes.ts";

async function botCutShort(verb, code, settings = {}) {
  const bot = makeBot(settings);
  bot.script("heartbeat.d/10-none", "true");
  bot.git("init", "-q", "--bare", "--template=", "../remote.git");
  bot.git("remote", "add", "origin", "../remote.git");
  const script = `#!/bin/sh\ncase " $* " in *" ${verb} "*) ${code}; exit 1 ;; esac\nPATH=${bot.env.PATH} exec git "$@"\n`;
  writeFile(join(bot.scratch, "bin/git"), script, 0o755);
  return { bot, cut: await bot.cli("cycle begin", { env: { PATH: `${bot.scratch}/bin:${bot.env.PATH}` } }) };
}

const LOCK_BRANCH = "touch .git/HEAD.lock .git/refs/heads/main.lock .git/next-index-7.lock";

test.each([
  ["update-ref", `${LOCK_BRANCH}; kill -9 $PPID`],
  ["push", "mkdir -p .git/refs/remotes/origin; touch .git/refs/remotes/origin/main.lock; kill -9 $PPID"],
])("the locks of a killed %s are cleared, and an older one is not", async (verb, code) => {
  const { bot, cut } = await botCutShort(verb, code);
  expect(cut.signal).toBe("SIGKILL");
  const theirs = ".git/refs/remotes/origin/other.lock";
  bot.write(theirs, "");
  utimesSync(bot.path(theirs), 1, 1);
  expect((await bot.cli("cycle begin")).code).toBe(0);
  expect(litter(bot.root)).toEqual([bot.path(theirs)]);
});

test.each([
  ["fast-import", `refs/heads/${STATE_BRANCH}`],
  ["push", `refs/remotes/origin/${STATE_BRANCH}`],
])("on the state branch, the lock of a killed %s is cleared", async (verb, ref) => {
  const code = `mkdir -p $(dirname .git/${ref}); touch .git/${ref}.lock; kill -9 $PPID`;
  const { bot, cut } = await botCutShort(verb, code, ON_BRANCH.settings);
  expect([cut.signal, litter(bot.root)]).toEqual(["SIGKILL", [bot.path(`.git/${ref}.lock`)]]);
  expect((await bot.cli("cycle begin")).code).toBe(0);
  expect(litter(bot.root)).toEqual([]);
  expect(bot.git("rev-parse", `origin/${STATE_BRANCH}`)).toBe(bot.git("rev-parse", STATE_BRANCH));
});

test("a git that is killed by itself leaves no lock", async () => {
  const { bot, cut } = await botCutShort("update-ref", `${LOCK_BRANCH}; kill -9 $$`);
  expect([cut.code, litter(bot.root)]).toEqual([20, []]);
});

test("a git that outlives the command is ended before the next commit", async () => {
  const linger = "echo $$ >orphan; kill -9 $PPID; for _ in $(seq 600); do sleep 0.1; done";
  const { bot } = await botCutShort("update-ref", linger);
  const orphan = Number(bot.read("orphan"));
  expect(identify(orphan)).toBeDefined();
  expect((await bot.cli("cycle begin")).code).toBe(0);
  expect(identify(orphan)).toBeUndefined();
});

test("an index.lock that someone took after our kill is never removed", async () => {
  const { bot } = await botCutShort("update-ref", "rm .git/index.lock; touch .git/index.lock; kill -9 $PPID");
  expect(await bot.cli("cycle begin")).toMatchObject({ code: 30, stdout: expect.stringContaining("index.lock") });
  expect(bot.exists(".git/index.lock")).toBe(true);
});

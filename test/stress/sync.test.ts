import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../support/bot.ts";
import { clockedBot } from "../support/clocked-bot.ts";

const SYNC = "opsbot.d/cycle.d/begin/10-repo-sync";
const SCRIPT = readFileSync(join(packageRoot, "templates", SYNC), "utf8");

/** A bot with the sync script and a remote, and a teammate with a clone. */
function team(settings = {}) {
  const bot = clockedBot(settings);
  const sh = (code, cwd = bot.root) =>
    execFileSync("sh", ["-ec", code], { cwd, env: bot.env, encoding: "utf8" }).trim();
  bot.write(SYNC, SCRIPT, 0o755);
  bot.script("escalate.d/10-chat", "cat >>../told");
  sh(`git config --global user.name P; git config --global user.email p@example.invalid
    git config --global protocol.file.allow always
    git add -A; git commit -qm Scripts; git init -q --bare -b main ../remote; git remote add origin ../remote
    git push -qu origin main; git clone -q ../remote ../mate`);
  const mate = (code) => sh(`git pull -q --rebase; ${code}`, bot.path("../mate"));
  let items = 0;
  return {
    ...bot,
    sh,
    mate,
    share: (name) => mate(`echo x >${name}; git add ${name}; git commit -qm ${name}; git tag ${name}; git push -q`),
    onRemote: () => sh("git -C ../remote ls-tree --name-only main"),
    async cycle() {
      bot.feed({ key: `k${++items}` });
      await bot.begin();
      return (await bot.end()).text;
    },
  };
}

test.each([
  ["rewritten", "git rebase -q --onto leak^ leak"],
  ["wound back", "git reset -q --hard leak^"],
])("a remote that was %s stays so, and the operator is told once how to go on", async (_, purge) => {
  const bot = team();
  await bot.cycle();
  bot.share("leak");
  await bot.cycle();
  bot.mate(`${purge}; git push -qf`);
  for (const _ of [1, 2]) expect(await bot.cycle()).toContain("a forced push");
  expect(bot.onRemote()).not.toContain("leak");
  const advice = bot.read("../told").match(/^git rebase.*/gm);
  expect(advice).toHaveLength(1);
  bot.sh(`${advice[0]} 2>&1`);
  expect(await bot.cycle()).not.toContain("push failed");
  expect(bot.onRemote()).not.toContain("leak");
  expect(bot.sh("git -C ../remote show main:logs/intake/seen").match(/k\d/g)).toHaveLength(5);
});

test("the push alone does not undo a remote that was wound back", async () => {
  const bot = team({ repo_sync: "never-pull" });
  bot.share("leak");
  bot.sh("git pull -q");
  bot.mate("git reset -q --hard leak^; git push -qf");
  expect(await bot.cycle()).toContain("a forced push");
  expect(bot.onRemote()).not.toContain("leak");
});

test("a submodule follows its bump, and the sync goes on", async () => {
  const bot = team();
  bot.sh(`git init -q ../lib; git -C ../lib commit -qm 1 --allow-empty
    git submodule -q add "$PWD/../lib" lib; git commit -qm lib; git push -q; git -C ../lib commit -qm 2 --allow-empty`);
  const bumped = bot.sh("git -C ../lib rev-parse HEAD");
  bot.mate(`git update-index --cacheinfo 160000,${bumped},lib; git commit -qm Bump; git push -q`);
  await bot.cycle();
  expect(bot.sh("git -C lib rev-parse HEAD")).toBe(bumped);
  bot.sh("git -C lib checkout -q HEAD^");
  bot.share("later");
  await bot.cycle();
  expect(bot.exists("later")).toBe(true);
});

test("with a home branch, only home moves, and only forward", async () => {
  const bot = team({ home_branch: "main", state: { branch: "opsbot-state/ops" } });
  const tips = () => bot.sh("git log --no-walk=unsorted --format=%s main; git log -1 --format=%s").split("\n");
  bot.share("one");
  await bot.cycle();
  expect(tips()).toEqual(["one", "one"]);
  bot.git("switch", "-qc", "work");
  bot.share("two");
  await bot.cycle();
  expect(tips()).toEqual(["two", "one"]);
  bot.sh("git switch -q main; git commit -qm mine --allow-empty");
  bot.share("three");
  await bot.cycle();
  expect([...tips(), bot.read("../told")]).toEqual(["mine", "mine", ""]);
});

test.each([{ home_branch: "main" }, {}])("with %j, a diverged branch gets no merge, and is told of", async (home) => {
  const bot = team({ ...home, state: { branch: "opsbot-state/ops" } });
  const adviceAnHourLater = async () => {
    bot.sh("touch -c -d '61 minutes ago' .git/opsbot-diverged");
    await bot.begin();
    return bot.read("../told").match(/^git rebase.*/gm);
  };
  bot.git("commit", "-qm", "mine", "--allow-empty");
  bot.share("theirs");
  for (const _ of [1, 2]) await bot.begin();
  expect([bot.git("log", "-1", "--format=%s"), bot.read("../told")]).toEqual(["mine", ""]);
  const advice = await adviceAnHourLater();
  expect(advice).toHaveLength(1);
  expect(await adviceAnHourLater()).toEqual(advice);
  bot.sh(`${advice[0]} 2>&1`);
  await bot.begin();
  expect([bot.exists("theirs"), bot.exists(".git/opsbot-diverged")]).toEqual([true, false]);
});

test("upgrade replaces the first release's script, unless it was edited", async () => {
  const bot = team();
  const released = readFileSync(join(import.meta.dirname, "released-sync"), "utf8");
  bot.write(SYNC, released, 0o755);
  bot.write(`${SYNC}-edited`, `${released}# mine\n`, 0o755);
  expect((await bot.call("upgrade --dry-run")).json.scripts).toEqual([SYNC]);
  expect(bot.read(SYNC)).toBe(released);
  await bot.call("upgrade");
  expect([bot.read(SYNC), bot.read(`${SYNC}-edited`)]).toEqual([SCRIPT, `${released}# mine\n`]);
});

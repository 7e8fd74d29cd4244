import { join } from "node:path";
import { expect, test } from "vitest";
import { clockedBot, LOCK } from "../../support/clocked-bot.ts";

function withRemote() {
  const bot = clockedBot();
  const remote = join(bot.scratch, "remote.git");
  bot.git("init", "-q", "--bare", "--template=", remote);
  bot.git("remote", "add", "origin", remote);
  return { ...bot, remoteTip: (branch = "main") => bot.git("-C", remote, "rev-parse", branch) };
}

test("a quiet cycle pushes at most once an hour, and cycle end always does", async () => {
  const bot = withRemote();
  const outcomes: string[] = [];
  for (const minutes of [0, 59, 60]) {
    bot.at(minutes);
    outcomes.push((await bot.begin()).json.push.outcome);
  }
  expect(outcomes).toEqual(["pushed", "not-due", "pushed"]);
  bot.feed({ key: "a" });
  await bot.begin();
  expect((await bot.end()).text).toContain(" · pushed\n");
  expect(bot.remoteTip()).toBe(bot.git("rev-parse", "HEAD"));
});

test("a remote that moved on is reported and never forced, even by a configured refspec", async () => {
  const bot = withRemote();
  const theirs = bot.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Theirs");
  bot.git("push", "-q", "origin", `${theirs}:refs/heads/main`);
  bot.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*");
  expect(await bot.begin()).toMatchObject({ code: 0, warnings: [expect.stringMatching(/^push failed: .*rejected/)] });
  bot.feed({ key: "a" });
  await bot.begin();
  expect(await bot.end()).toMatchObject({ code: 0, text: expect.stringContaining("push failed") });
  expect(bot.remoteTip()).toBe(theirs);
  expect(bot.exists(LOCK)).toBe(false);
});

test("it pushes where git push would", async () => {
  const bot = withRemote();
  bot.git("push", "-qu", "origin", "main:live");
  bot.git("config", "push.default", "upstream");
  await bot.begin();
  expect(bot.remoteTip("live")).toBe(bot.git("rev-parse", "HEAD"));
});

test("a detached HEAD is reported", async () => {
  const bot = withRemote();
  bot.git("checkout", "-q", "--detach");
  expect(await bot.begin()).toMatchObject({ code: 0, warnings: [expect.stringContaining("detached")] });
});

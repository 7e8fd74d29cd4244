import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { homeAnswers } from "../../../src/operator/doctor/home.ts";
import { awayFromHome } from "../../../src/scripts/away.ts";
import { openBot, openBotOrLastGood } from "../../../src/state/bot/open.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { clockedBot } from "../../support/clocked-bot.ts";

/** A bot whose home is main, on the branch `pr`. */
async function onAnotherBranch() {
  const bot = clockedBot({ home_branch: "main", rule_card: "RULES" });
  const save = () => {
    bot.git("add", "-A");
    bot.git("commit", "-qm", "Change");
  };
  const repo = () => findRepo(bot.root, { now: Date.now, readOnly: false });
  bot.write("RULES", "home's rules");
  bot.write(".gitignore", "*.cache\n");
  bot.write("tool", "#!/bin/sh\n", 0o755);
  symlinkSync("../../tool", bot.path("opsbot.d/heartbeat.d/20-link"));
  bot.script("escalate.d/10-chat", "cat >>../told");
  save();
  await openBot(repo());
  bot.git("switch", "-qc", "pr");
  return { ...bot, save, repo };
}

test("what counts as a difference from home", async () => {
  const bot = await onAnotherBranch();
  const after = (name) => {
    bot.write(name, "#!/bin/sh\n# changed\n", name.includes("wake.d") || name === "tool" ? 0o755 : 0o644);
    const found = awayFromHome(bot.repo())?.detail.match(/\((.*)\)/)[1];
    bot.git("checkout", "-q", ".");
    bot.git("clean", "-qfdx");
    return found;
  };
  const differing = ["opsbot.d/heartbeat.d/10-chat", "opsbot.d/lib/new", "opsbot.d/wake.d/run.cache", "tool"];
  expect(differing.map(after)).toEqual(differing);
  expect(["RULES", "opsbot.d/lib/x.cache"].map(after)).toEqual([undefined, undefined]);
});

test("only a commit on home can unset or move home", async () => {
  const bot = await onAnotherBranch();
  for (const home_branch of [undefined, "pr"]) {
    bot.configure({ home_branch, mark: "[theirs]" });
    rmSync(bot.path(".git/opsbot"), { recursive: true });
    expect(await openBot(bot.repo())).toMatchObject({ home: "main", settings: { mark: "[ops]" } });
  }
  bot.git("branch", "-m", "main", "trunk");
  expect((await openBotOrLastGood(bot.repo())).settingsFault).toContain("The home branch main is not in this");
  bot.git("branch", "main", "pr");
  expect((await openBot(bot.repo())).home).toBe("pr");
  bot.configure({ home_branch: undefined });
  await openBot(bot.repo());
  expect(bot.repo().home).toBeUndefined();
});

test("no script of a stranger's branch runs, and the operator is told through home's channel", async () => {
  const bot = await onAnotherBranch();
  for (const name of ["heartbeat.d/1", "cycle.d/begin/1", "cycle.d/end/1", "wake.d/1", "escalate.d/10-chat"])
    bot.script(name, "touch ../ran");
  bot.write("RULES", "their rules");
  bot.save();
  expect(await bot.begin()).toMatchObject({ code: 20, text: expect.stringContaining("switch main") });
  await bot.end("--degraded");
  expect((await bot.call("cold-start")).text).toContain("home's rules");
  expect((await bot.call("status")).text).toContain("pr · home is main");
  expect(homeAnswers(bot.repo())).toMatchObject([{ verdict: "no", fix: expect.stringContaining("switch main") }]);
  await bot.call("watchdog");
  expect(bot.read("../told")).toBe("");
  bot.at(31);
  await bot.call("watchdog");
  expect(bot.read("../told").match(/^\[ops\].*/gm)).toEqual([expect.stringContaining("away from its home branch")]);
  expect(bot.exists("../ran")).toBe(false);
});

test("a cycle that is begun in a worktree is the bot's own", async () => {
  const bot = await onAnotherBranch();
  bot.script("heartbeat.d/1", `touch ${bot.scratch}/ran`);
  bot.save();
  bot.configure({ home_branch: "pr" });
  bot.git("switch", "-q", "main");
  bot.git("worktree", "add", "-q", "../side", "pr");
  bot.feed({ key: "a" });
  expect((await bot.call("cycle begin", bot.path("../side"))).code).toBe(10);
  expect((await bot.call("items list", bot.path("../side"))).json).toMatchObject([{ key: "a" }]);
  expect((await bot.end()).code).toBe(0);
  expect([bot.exists("../ran"), bot.exists("../side/logs")]).toEqual([false, false]);
});

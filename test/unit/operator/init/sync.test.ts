import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeBot, packageRoot, run } from "../../../support/bot.ts";

const SCRIPT = readFileSync(join(packageRoot, "templates/opsbot.d/cycle.d/begin/10-repo-sync"), "utf8");

/** A bot with an unpushed state commit and an uncommitted log line, whose remote has a new commit to `notes`. */
function behindItsRemote(settings = {}) {
  const bot = makeBot(settings);
  const commit = (name, text) => {
    bot.write(name, text);
    bot.git("add", name);
    bot.git("commit", "-qm", text);
  };
  commit("notes", "old");
  bot.git("init", "-q", "--bare", "../remote");
  bot.git("remote", "add", "origin", "../remote");
  commit("notes", "theirs");
  bot.git("push", "-qu", "origin", "main");
  bot.git("reset", "-q", "--hard", "HEAD~");
  commit("logs/cycle.jsonl", "one\n");
  bot.write("logs/cycle.jsonl", "one\ntwo\n");
  const sync = async (script = SCRIPT) => {
    const env = { ...bot.env, OPSBOT_CONFIG: bot.path("opsbot.json"), OPSBOT_NAME: "ops" };
    const { code, stderr } = await run("sh", ["-c", script], { cwd: bot.root, env });
    expect([code, bot.read("logs/cycle.jsonl"), bot.exists(".git/MERGE_HEAD")]).toEqual([0, "one\ntwo\n", false]);
    return stderr;
  };
  return { ...bot, commit, sync };
}

test.each([
  ["an upstream", ["config", "merge.ff", "only"]],
  ["no upstream", ["branch", "--unset-upstream"]],
  ["no author", ["config", "--remove-section", "user"]],
])("with %s, the remote's commits come in and ours can be pushed", async (_, change) => {
  const bot = behindItsRemote();
  bot.git(...change);
  expect(await bot.sync()).toBe("");
  expect(bot.read("notes")).toBe("theirs");
  bot.git("push", "-q", "origin", "main");
  expect(bot.git("-C", "../remote", "show", "main:logs/cycle.jsonl")).toBe("one");
});

test("never-pull, uncommitted work and no remote each leave the checkout alone", async () => {
  const bot = behindItsRemote({ repo_sync: "never-pull" });
  expect(await bot.sync()).toBe("");
  bot.configure({ repo_sync: "pull-on-clean" });
  bot.write("draft", "work");
  bot.git("add", "draft");
  expect(await bot.sync()).toContain("uncommitted work");
  bot.git("remote", "remove", "origin");
  expect(await bot.sync()).toBe("");
  expect(bot.read("notes")).toBe("old");
});

test("a conflict is undone", async () => {
  const bot = behindItsRemote();
  bot.commit("notes", "ours");
  expect(await bot.sync()).toContain("cannot be merged");
  expect(bot.git("status", "--porcelain")).toBe("M logs/cycle.jsonl");
});

test("a remote that wants a password, or never answers, is given up on", async () => {
  const bot = behindItsRemote();
  const server = createServer(({ url }, response) => {
    if (url.startsWith("/locked")) response.writeHead(401, { "www-authenticate": "Basic" }).end();
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}`;
  bot.git("remote", "set-url", "origin", `${base}/locked`);
  expect(await bot.sync()).toMatch(/prompts disabled\nnot synced/);
  bot.git("remote", "set-url", "origin", `${base}/silent`);
  expect(await bot.sync(SCRIPT.replace("patience=20", "patience=1"))).toContain("cannot fetch");
});

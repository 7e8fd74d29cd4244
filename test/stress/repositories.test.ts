import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { MINUTE } from "../../src/system/time.ts";
import { makeBot } from "../support/bot.ts";
import { clockedBot, LOCK } from "../support/clocked-bot.ts";

async function withServer(answer) {
  const bot = clockedBot();
  const server = createServer(answer).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  bot.git("remote", "add", "origin", `http://127.0.0.1:${server.address()["port"]}/bot.git`);
  bot.feed({ key: "a" });
  await bot.begin();
  return bot;
}

test("a remote that asks for a password is reported, and nobody is asked", async () => {
  const bot = await withServer((_, response) => response.writeHead(401, { "www-authenticate": "Basic" }).end());
  bot.write("../ask", "#!/bin/sh\ntouch asked\n", 0o755);
  bot.git("config", "core.askPass", join(bot.scratch, "ask"));
  for (const name of ["GIT_ASKPASS", "SSH_ASKPASS"]) vi.stubEnv(name, join(bot.scratch, "ask"));
  expect(await bot.end()).toMatchObject({ code: 0, text: expect.stringContaining("origin asks for a password") });
  expect(bot.exists("asked")).toBe(false);
});

test("a remote that hangs is given up, and the cycle still closes", async () => {
  const hungUp: Promise<unknown>[] = [];
  const bot = await withServer((_, response) => {
    hungUp.push(once(response, "close"));
    vi.advanceTimersByTime(MINUTE);
    vi.useRealTimers();
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await bot.end()).toMatchObject({ code: 0, text: expect.stringContaining("gave no answer within 20 s") });
  expect(await Promise.all(hungUp)).toHaveLength(1);
  expect(bot.exists(LOCK)).toBe(false);
});

test("called from another repository's hook, a cycle and its scripts leave that one alone", async () => {
  const other = makeBot();
  const bot = clockedBot();
  bot.script("heartbeat.d/20-where", "git rev-parse --absolute-git-dir >../where");
  const exported = {
    GIT_DIR: other.path(".git"),
    GIT_WORK_TREE: other.root,
    GIT_INDEX_FILE: other.path(".git/index"),
    GIT_OBJECT_DIRECTORY: other.path(".git/objects"),
    GIT_GLOB_PATHSPECS: "1",
    GIT_NOGLOB_PATHSPECS: "1",
    GIT_AUTHOR_DATE: "never",
    GIT_AUTHOR_NAME: "",
    GIT_CONFIG_PARAMETERS: "'commit.gpgsign=true'",
  };
  for (const [name, value] of Object.entries(exported)) vi.stubEnv(name, value);
  expect((await bot.begin()).code).toBe(0);
  expect(bot.git("status", "--porcelain", "logs")).toBe("");
  expect(bot.read("../where")).toBe(`${bot.path(".git")}\n`);
  expect([other.git("rev-list", "--count", "HEAD"), other.git("status", "--porcelain")]).toEqual(["1", ""]);
});

test("converted line ends, a failing push hook and signed pushes do not get in the way", async () => {
  const bot = clockedBot();
  bot.git("init", "-q", "--bare", "--template=", "../remote.git");
  bot.git("remote", "add", "origin", "../remote.git");
  for (const key of ["core.autocrlf", "core.safecrlf", "push.gpgSign"]) bot.git("config", key, "true");
  bot.write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n", 0o755);
  expect(await bot.begin()).toMatchObject({ code: 0, json: { push: { outcome: "pushed" } } });
});

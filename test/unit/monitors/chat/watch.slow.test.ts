import { once } from "node:events";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { makeBot } from "../../../support/bot.ts";
import { telegramServer } from "../../../support/chat/telegram.ts";
import { endProcessesOf } from "../../../support/processes.ts";
import { canMount, onSmallDisk } from "../../../support/small-disk.ts";
import { until } from "../../../support/until.ts";

async function telegramBot(operators = ["telegram:7"]) {
  const bot = makeBot({ chat: { operators } });
  onTestFinished(() => endProcessesOf(bot));
  const server = await telegramServer();
  const setSecrets = (changes = {}) => {
    const lines = Object.entries({ ...server.variables, ...changes }).map(([name, value]) => `${name}=${value}\n`);
    bot.write("../home/.config/opsbot/ops.env", lines.join(""), 0o600);
  };
  setSecrets();
  bot.script("escalate.d/10-telegram", "cat >>../told; echo >>../told");
  return {
    bot,
    server,
    setSecrets,
    start: () => bot.cli("monitor run chat"),
    told: (words) => until(`the operator is told "${words}"`, () => bot.read("../told").includes(words)),
  };
}

async function kill(watcher) {
  watcher.child.kill("SIGKILL");
  return await watcher;
}

test("a message that could not be stored is read again, as is one sent while nothing ran", async () => {
  const { bot, server, start, told } = await telegramBot();
  const first = start();
  await until("it polls", () => server.requests.length > 0);
  bot.write(".git/opsbot/chat.json/in-the-way", "");
  server.say("7", "first job");
  expect(await first).toMatchObject({ code: 2, stderr: expect.stringContaining("chat.json") });

  rmSync(bot.path(".git/opsbot/chat.json"), { recursive: true });
  server.say("8", "a stranger's job");
  server.say("7", "second job");
  server.say("7", "help");
  const second = start();
  await told("Send one of these");
  await kill(second);
  expect((await bot.cli("cycle begin")).stdout.match(/(first|second|stranger's) job/g)).toEqual([
    "first job",
    "second job",
  ]);
});

test.runIf(canMount)("on a full disk, one command after another is answered", async () => {
  const { bot, server, told } = await telegramBot();
  const watcher = onSmallDisk(bot, '"$0" pause; cat /dev/zero >fill || exec "$0" monitor run chat');
  await until("it polls", () => server.requests.length > 0);
  server.say("7", "help");
  await told("Send one of these");
  server.say("7", "pause 2h");
  await told("space");
  server.say("7", "items");
  await told("no open");
  await kill(watcher);
});

test("a wait outlasts a restart, and other secrets end it", async () => {
  const { bot, server, start, told, setSecrets } = await telegramBot();
  server.answerNext(/getUpdates/, [
    429,
    { description: `Slow down, ${server.variables.TELEGRAM_BOT_TOKEN}`, parameters: { retry_after: 1800 } },
  ]);
  const first = start();
  await until("it is recorded as told", () => JSON.parse(bot.read(".git/opsbot/chat-telegram-trouble.json")).told);
  await told("Your messages on Telegram cannot be read. Telegram answered 429 (Slow down, [TELEGRAM_BOT_TOKEN]).");
  expect((await kill(first)).stderr).not.toContain(server.variables.TELEGRAM_BOT_TOKEN);

  server.say("7", "help");
  await once(start().child.stderr, "data");
  expect(await start()).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
  expect(server.requests).toHaveLength(1);
  setSecrets({ TELEGRAM_API_URL: `${server.base}/` });
  await told("Your messages on Telegram are read again.");
  await told("Send one of these");
});

test("a service is read only once an operator is committed for it, even while the watcher was held up", async () => {
  const { bot, server, start } = await telegramBot([]);
  const { child } = start();
  const [said] = await once(child.stderr, "data");
  expect(said).toContain("No service is read");
  await sleep(1000);
  child.kill("SIGSTOP");
  bot.configure({ chat: { operators: ["telegram:7"] } });
  await sleep(5000);
  child.kill("SIGCONT");
  await until("it polls", () => server.requests.length > 0);
});

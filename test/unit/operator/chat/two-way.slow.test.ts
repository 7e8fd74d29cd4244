import { expect, test, vi } from "vitest";
import { chatVerdicts } from "../../../../monitors/chat/doctor/index.ts";
import { openBot } from "../../../../src/state/bot/open.ts";
import { findRepo } from "../../../../src/system/git/repo.ts";
import { makeBot } from "../../../support/bot.ts";
import { discordServer } from "../../../support/chat/discord.ts";
import { chatChecks, pairBy, secretsFile, writeSecrets } from "../../../support/chat/pairing.ts";
import { slackServer } from "../../../support/chat/slack.ts";
import { telegramServer } from "../../../support/chat/telegram.ts";

const operatorsOf = (bot) => JSON.parse(bot.read("opsbot.json")).chat?.operators;

test("on Telegram, a token is enough: the code's sender becomes the operator, and their chat gets the alerts", async () => {
  const [bot, server] = [makeBot(), await telegramServer()];
  const unset = await bot.cli("channel add telegram --two-way");
  expect(unset).toMatchObject({ code: 1, stdout: expect.stringMatching(/TELEGRAM_BOT_TOKEN=….*\nThen run this/) });

  writeSecrets(bot, { ...server.variables, TELEGRAM_CHAT_ID: "" });
  const paired = await pairBy(bot, "telegram", (code) => {
    server.say("8", "pair 00000000", { conversation: "8" });
    server.say("7", code, { conversation: "7" });
  });
  expect(paired).toMatchObject({ code: 0, stdout: expect.stringMatching(/telegram:7 .*git .*commit.*drill/s) });
  expect(operatorsOf(bot)).toEqual(["telegram:7"]);
  expect(bot.read(secretsFile(bot))).toMatch(/^TELEGRAM_CHAT_ID=7$/m);
  expect(server.messages()).toMatchObject([{ conversation: "7", text: expect.stringContaining("Paired.") }]);

  bot.git("add", "-A");
  bot.git("commit", "-qm", "Pair");
  expect(await chatChecks(bot)).toEqual(["yes: Telegram lets @ops_bot read its messages"]);
});

test("nobody is paired by a wait that ends, by a name, in a dry run or in the agent's session", async () => {
  const [bot, server] = [makeBot(), await telegramServer()];
  writeSecrets(bot, server.variables);
  const add = (words, env = {}) => bot.cli(`channel add ${words}`, { env });
  const fails = (code, words) => ({ code, stderr: expect.stringContaining(words) });
  expect(await add("webhook --two-way")).toMatchObject(fails(2, "cannot be read"));
  expect(await add("telegram --operator @me")).toMatchObject(fails(2, "a user's number"));
  expect(await add("telegram --operator 7", { CLAUDE_CODE_SESSION_ID: "s" })).toMatchObject(
    fails(1, "agent's session"),
  );
  expect((await add("telegram --operator 7 --dry-run")).stdout).toContain("would add · telegram:7");
  expect(bot.git("status", "--porcelain")).toBe("");
  expect(await add("telegram --within 1s")).toMatchObject(fails(1, "did not come within"));
  expect(operatorsOf(bot)).toBeUndefined();

  for (const id of ["7", "telegram:7", "9"]) await add(`telegram --operator ${id}`);
  expect(operatorsOf(bot)).toEqual(["telegram:7", "telegram:9"]);
});

test("doctor names what would keep a message from the bot", async () => {
  const bot = makeBot({ chat: { operators: ["telegram:7", "slack:U7", "discord:7"] } });
  vi.stubEnv("XDG_CONFIG_HOME", bot.path("../home/.config"));
  const opened = await openBot(findRepo(bot.root, { now: Date.now, readOnly: true, monitorSchemas: {} }));
  const verdicts = async () => (await chatVerdicts(opened)).map(({ verdict, detail }) => `${verdict}: ${detail}`);
  const telegramSays = async () => (await verdicts())[0];
  expect(await telegramSays()).toBe("no: nothing reads telegram, as the chat monitor is not added");
  await bot.cli("monitor add chat");
  expect(await telegramSays()).toBe("no: reading Telegram needs TELEGRAM_BOT_TOKEN in the secrets file");

  const [telegram, slack, discord] = [await telegramServer(), await slackServer(), await discordServer()];
  const variables = { ...telegram.variables, ...slack.variables, ...discord.variables };
  writeSecrets(bot, { ...variables, SLACK_BOT_TOKEN: "xoxb-wrong", DISCORD_BOT_TOKEN: "not-the-token" });
  telegram.settings.privacy = true;
  expect((await verdicts()).join("\n")).toMatch(/^no: .*privacy mode.*\nno: .*invalid_auth.*\nno: .*401/);
  writeSecrets(bot, variables);
  telegram.settings.admin = true;
  expect((await verdicts()).join("\n")).toMatch(/^yes: Telegram.*\nyes: Slack.*\nyes: Discord/);
  telegram.settings.webhook = "https://example.invalid";
  expect(await telegramSays()).toMatch(/^no: .*to a webhook/);
  expect(telegram.requests.filter(({ url }) => /getUpdates|sendMessage/.test(url.pathname))).toEqual([]);
  telegram.close();
  expect(await telegramSays()).toMatch(/^could-not-tell: Cannot reach Telegram/);
});

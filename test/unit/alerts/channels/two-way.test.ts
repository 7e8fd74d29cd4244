import { expect, test } from "vitest";
import { sendNotice } from "../../../../src/alerts/channels/send.ts";
import { discordServer } from "../../../support/chat/discord.ts";
import { slackServer } from "../../../support/chat/slack.ts";
import { telegramServer } from "../../../support/chat/telegram.ts";
import { chatServer, SECRET } from "../../../support/chat-server.ts";

const TEXT = "<!here> & `x` @everyone";
const send = (kind, variables, more = {}) =>
  sendNotice(kind, { event: "reply", bot: "ops", text: TEXT, ...more }, variables);
const choices = ["allow K7", "deny K7"];

test.each([
  ["slack", slackServer, "SLACK_CHANNEL_ID"],
  ["discord", discordServer, "DISCORD_CHANNEL_ID"],
  ["telegram", telegramServer, "TELEGRAM_CHAT_ID"],
])("%s answers in a thread, and in the usual place when the conversation is gone", async (kind, start, usual) => {
  const { variables, say, messages } = await start();
  const [conversation, thread] = [variables[usual], say("1", "question")];
  say("1", "more", { thread });
  await send(kind, variables, { conversation, thread });
  expect(await send(kind, variables, { conversation: "404" })).toEqual({ outcome: "sent" });
  expect(messages()).toMatchObject([
    { text: TEXT, conversation, thread },
    { text: TEXT, conversation, thread: undefined },
  ]);
});

test("a private chat in Telegram is answered there, and not in the group's topic", async () => {
  const { variables, say, messages } = await telegramServer();
  say("42", "hello", { conversation: "42" });
  await send("telegram", { ...variables, TELEGRAM_THREAD_ID: "7" }, { conversation: "42" });
  expect(messages()).toMatchObject([{ conversation: "42", thread: undefined }]);
});

test("with a webhook and a token, alerts keep to the webhook", async () => {
  const [hook, api] = [await chatServer("slack"), await slackServer()];
  const both = { ...hook.variables, ...api.variables };
  await send("slack", both, { text: "alert" });
  await send("slack", both, { text: "answer", conversation: "C0OPS" });
  await send("slack", hook.variables, { text: "no token", conversation: "C0OPS" });
  expect([hook.requests.map(({ shown }) => shown), api.shown()]).toEqual([["alert", "no token"], ["answer"]]);
});

test.each([
  ["invalid_auth", "permanent"],
  ["internal_error", "passing"],
])("Slack's 200 with %s is %s", async (error, outcome) => {
  const { variables, answerNext } = await slackServer();
  answerNext(/postMessage/, [200, { ok: false, error }]);
  expect(await send("slack", variables)).toMatchObject({ outcome, error: expect.stringContaining(error) });
});

test.each([
  ["slack", { SLACK_BOT_TOKEN: SECRET }, /^SLACK_CHANNEL_ID is not set/],
  ["discord", { DISCORD_BOT_TOKEN: SECRET, DISCORD_CHANNEL_ID: "#ops" }, /^DISCORD_CHANNEL_ID is not a number/],
])("%s with %j names what is wrong", async (kind, variables, error) => {
  const nowhere = { SLACK_API_URL: "unused", DISCORD_API_URL: "unused" };
  expect(await send(kind, { ...nowhere, ...variables })).toEqual({
    outcome: "permanent",
    error: expect.stringMatching(error),
  });
});

test("Telegram offers the choices as a keyboard, and does without where that is refused", async () => {
  const { variables, messages, answerNext } = await telegramServer();
  await send("telegram", variables, { choices });
  answerNext(/sendMessage/, [400, { ok: false, description: "Bad Request: inline keyboard expected" }]);
  await send("telegram", variables, { choices });
  expect(messages().map((message) => message.choices)).toEqual([choices, undefined]);
});

test("ntfy answers in the topic for alerts, and its buttons hold no login", async () => {
  const { base, variables, requests } = await chatServer("ntfy");
  const topics = { ...variables, NTFY_COMMAND_URL: `${base}/commands` };
  await send("ntfy", topics, { conversation: "commands", choices });
  const NTFY_BUTTON_URL = `${base.replace("//", "//user:password@")}/buttons?auth=token`;
  await send("ntfy", { ...topics, NTFY_BUTTON_URL }, { choices: [...choices, "third", "fourth"] });
  expect(requests[0].url.pathname).toBe(`/hook/${SECRET}`);
  expect(requests[0].headers.actions).toBeUndefined();
  const button = (text) => ({ action: "http", label: text, url: `${base}/buttons`, body: text, clear: true });
  expect(JSON.parse(requests[1].headers.actions)).toEqual([...choices, "third"].map(button));
});

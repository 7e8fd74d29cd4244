import { expect, test } from "vitest";
import { readChannel } from "../../../../monitors/chat/read.ts";
import { SOURCES } from "../../../../monitors/chat/services/index.ts";
import { scratchFolder } from "../../../support/bot.ts";
import { serve } from "../../../support/chat/server.ts";
import { telegramServer } from "../../../support/chat/telegram.ts";

const START = Date.now() - 60_000;

/** Gives a function that does one reading. With `killed`, it ends before the messages are stored. */
function reader(name: string, usual) {
  const store = { stateDir: scratchFolder() };
  return async ({ killed = false, start = START, ...changed } = {}) => {
    const channel = { name, source: SOURCES[name], variables: { ...usual, ...changed } };
    const read = [];
    for await (const messages of readChannel(store, channel, start, new AbortController().signal)) {
      read.push(...messages);
      if (killed) break;
    }
    return read;
  };
}

const texts = (messages) => messages.map(({ text }) => text);

test("Telegram is read from the first start on, and gives a message again until it is stored", async () => {
  const server = await telegramServer();
  const read = reader("telegram", server.variables);
  server.say("7", "history", { at: START - 5000 });
  server.say("7", "one");
  server.answerNext(/getUpdates/, [502, "Bad Gateway"]);
  await expect(read()).rejects.toMatchObject({ kind: "passing" });
  const start = Date.now() + 3600_000;
  expect(texts(await read({ killed: true, start }))).toEqual(["one"]);
  expect(texts(await read({ start }))).toEqual(["one"]);
  server.say("7", "two");
  expect(texts(await read({ start }))).toEqual(["two"]);
});

test("an offset is not used for another Telegram bot, nor after a poll that brought nothing", async () => {
  const server = await telegramServer();
  const read = reader("telegram", server.variables);
  const nothing = [200, { ok: true, result: [] }];
  const one = [200, { ok: true, result: [{ update_id: 90 }] }];
  server.answerNext(/getUpdates/, one, nothing, one, nothing);
  for (const token of ["1:a", "1:renewed", "1:renewed", "2:other"]) await read({ TELEGRAM_BOT_TOKEN: token });
  expect(server.requests.map(({ fields }) => fields.offset)).toEqual([undefined, 91, undefined, undefined]);
});

test("only a person's own words on Telegram can be a command", async () => {
  const server = await telegramServer();
  server.say("7", "restart", { fields: { forward_origin: { type: "hidden_user" } } });
  server.say("7", "restart", { edited: true });
  server.say("7", "restart", { fields: { sender_chat: { id: -5 } } });
  server.say("7", "restart", { fields: { from: { id: 7, is_bot: true } } });
  server.say("7", "restart", { fields: { from: undefined } });
  server.say("7", "", { fields: { text: undefined, caption: "restart", photo: [{}] } });
  server.say("7", "", { fields: { text: undefined, voice: {} } });
  server.say("7", "", { fields: { text: undefined, sticker: {} } });
  server.say("7", "in a topic", { thread: "3" });
  server.say("8", "a reply", { conversation: "-9", fields: { message_thread_id: 4 } });
  expect(await reader("telegram", server.variables)()).toMatchObject([
    { text: "Forwarded: restart" },
    { text: "restart\nAttached, not fetched: photo" },
    { text: "Attached, not fetched: voice" },
    { text: "in a topic", from: "7", conversation: "-5", thread: "3" },
    { text: "a reply", from: "8", conversation: "-9", thread: undefined },
  ]);
});

test("a command for another bot in the Telegram group is passed over", async () => {
  const server = await telegramServer();
  for (const text of ["/restart@staging_bot", "/status@Ops_Bot", "/help"]) server.say("7", text);
  expect(texts(await reader("telegram", server.variables)())).toEqual(["/status@Ops_Bot", "/help"]);
});

test("a file on ntfy is named, and what comes from the buttons' topic is unproven", async () => {
  const line = (fields) => `${JSON.stringify({ event: "message", time: 5000, ...fields })}\n`;
  const file = line({ id: "a", topic: "commands", message: "Look", attachment: { url: "http://x/file" } });
  const server = await serve(() => [200, file + line({ id: "b", topic: "buttons", message: "allow K7F3B" })]);
  expect(await reader("ntfy", { NTFY_COMMAND_URL: `${server.base}/commands` })()).toMatchObject([
    { text: "Look\nAttached, not fetched: http://x/file", unproven: false },
    { text: "allow K7F3B", unproven: true },
  ]);
});

test.for([
  [[401, { description: "Unauthorized" }], { kind: "refused", message: "Telegram answered 401 (Unauthorized)" }],
  [[429, { parameters: { retry_after: 7 } }], { kind: "passing", wait: 7000 }],
  [[503, "", { "retry-after": "90" }], { kind: "passing", wait: 90_000 }],
  [[302, "", { location: "/" }], { kind: "refused", message: expect.stringContaining("never followed") }],
  [[200, "<html>Sign in</html>"], { kind: "passing", message: expect.stringContaining("unknown form") }],
])("the answer %j is a failure", async ([answer, failure]) => {
  const server = await telegramServer();
  server.answerNext(/getUpdates/, answer);
  await expect(reader("telegram", server.variables)()).rejects.toMatchObject(failure);
});

test("ntfy's cursor passes no cached message that a live one has overtaken", async () => {
  const start = 1_000_000;
  const line = (event, id, time) => `${JSON.stringify({ event, id, time, topic: "commands", message: id })}\n`;
  const [live, cached] = [line("message", "live", 5000), line("message", "cached", 1400)];
  const streams = [live, cached + live + line("keepalive", "k", 5045), live];
  const server = await serve(() => [200, streams.shift()]);
  const read = reader("ntfy", { NTFY_COMMAND_URL: `${server.base}/commands` });
  for (const expected of [["live"], ["cached"], []]) expect(texts(await read({ start }))).toEqual(expected);
  expect(server.requests.map(({ fields }) => fields.since)).toEqual(["1000", "1000", "4940"]);
});

test.for([
  [{}, "NTFY_COMMAND_URL is not set"],
  [{ NTFY_COMMAND_URL: "commands" }, "not an http or https URL"],
  [{ NTFY_COMMAND_URL: "BASE/alerts,commands" }, "the name of one topic"],
  [{ NTFY_COMMAND_URL: "BASE/alerts/", NTFY_URL: "BASE/alerts?x=1" }, "its own messages"],
])("ntfy is not read with %j", async ([given, error]) => {
  const server = await telegramServer();
  const variables = JSON.parse(JSON.stringify(given).replaceAll("BASE", server.base));
  await expect(reader("ntfy", variables)()).rejects.toThrow(error);
  expect(server.requests).toEqual([]);
});

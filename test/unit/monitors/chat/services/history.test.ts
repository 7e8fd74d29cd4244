import { describe, expect, test } from "vitest";
import { discord } from "../../../../../monitors/chat/services/discord.ts";
import { asTyped, slack } from "../../../../../monitors/chat/services/slack.ts";
import { DISCORD_BOT, discordServer } from "../../../../support/chat/discord.ts";
import { SLACK_BOT, slackServer } from "../../../../support/chat/slack.ts";

const HOUR = 3600_000;

/** A source that began two hours ago, and keeps its cursor as the watcher does. */
async function reading(source, start) {
  const server = await start();
  const state = { cursor: source.startAt(Date.now() - 2 * HOUR), messages: [], warnings: [] };
  async function read(variables = {}) {
    state.messages = [];
    for await (const batch of source.read(state.cursor, { ...server.variables, ...variables }, AbortSignal.any([]))) {
      state.messages.push(...batch.messages);
      if (batch.warning) state.warnings.push(batch.warning);
      state.cursor = source.cursor.parse(JSON.parse(JSON.stringify(batch.cursor)));
    }
    return state.messages.map(({ text }) => text);
  }
  const sayMany = (count, options = {}) =>
    Array.from({ length: count }, (_, index) => `m${index}`).filter((text) => server.say("7", text, options));
  return { ...server, state, read, sayMany };
}

const refused = (words) => ({ kind: "refused", message: expect.stringContaining(words) });

describe.each([
  {
    name: "Slack",
    open: () => reading(slack, slackServer),
    own: SLACK_BOT,
    channel: "SLACK_CHANNEL_ID",
    token: "SLACK_BOT_TOKEN",
    notWritten: [{ bot_id: "B1" }, { subtype: "channel_join" }, { user: 5 }, { text: null }],
    file: { subtype: "file_share", files: [{ name: "log.txt" }] },
    forward: { attachments: [{ is_share: true, text: "restart" }] },
    threadPath: () => /replies/,
    noAccess: [200, { ok: false, error: "missing_scope" }],
  },
  {
    name: "Discord",
    open: () => reading(discord, discordServer),
    own: DISCORD_BOT,
    channel: "DISCORD_CHANNEL_ID",
    token: "DISCORD_BOT_TOKEN",
    notWritten: [{ author: { id: DISCORD_BOT, bot: true } }, { webhook_id: "7" }, { type: 18 }, { content: "" }],
    file: { attachments: [{ filename: "log.txt" }] },
    forward: { message_snapshots: [{ message: { content: "restart" } }] },
    threadPath: (thread) => new RegExp(thread),
    noAccess: [403, { message: "Missing Access" }],
  },
])("$name", ({ open, own, channel, token, notWritten, file, forward, threadPath, noAccess }) => {
  test("reads each message once, as typed, with its sender, time and place", async () => {
    const chat = await open();
    const at = Date.now() - HOUR;
    const text = "is a < b && c > d? &lt; https://example.com/?a=1&b=2";
    const id = chat.say("7", text, { at });
    const reply = chat.say("8", "yes", { thread: id, at: at + 1000 });
    await chat.read();
    const conversation = chat.variables[channel];
    expect(chat.state.messages).toEqual([
      { id, from: "7", text, at, conversation },
      { id: reply, from: "8", text: "yes", at: at + 1000, conversation, thread: id },
    ]);
    chat.requests.length = 0;
    expect(await chat.read()).toEqual([]);
    expect(chat.requests).toHaveLength(1);
  });

  test("reads nothing from before its start, even if edited since, but reads later replies to it", async () => {
    const chat = await open();
    const thread = chat.say("7", "restart", { at: Date.now() - 4 * HOUR, edited: true });
    chat.say("7", "pause", { at: Date.now() - 3 * HOUR, thread });
    chat.say("7", "status", { thread });
    expect(await chat.read()).toEqual(["status"]);
  });

  test("keeps the order of writing across the channel and its threads", async () => {
    const chat = await open();
    const [first, second] = [chat.say("7", "a"), chat.say("7", "b")];
    await chat.read();
    chat.say("7", "1", { thread: second });
    chat.say("7", "2");
    chat.say("7", "3", { thread: first });
    chat.say("7", "4", { thread: second });
    expect(await chat.read()).toEqual(["1", "2", "3", "4"]);
  });

  test("pages through a backlog, and through a thread that the backlog has buried", async () => {
    const chat = await open();
    const thread = chat.say("7", "parent");
    await chat.read();
    const said = [...chat.sayMany(200, { thread }), ...chat.sayMany(230)];
    expect(await chat.read()).toEqual(said);
    expect(await chat.read()).toEqual([]);
  });

  test("finds a reply to an older message at its look of once a minute", async () => {
    const chat = await open();
    const thread = chat.say("7", "parent");
    chat.sayMany(99);
    await chat.read();
    chat.say("7", "late", { thread });
    expect(await chat.read()).toEqual([]);
    chat.state.cursor.lookedFarAt -= 60_000;
    expect(await chat.read()).toEqual(["late"]);
  });

  test("passes over bots, events and what it cannot understand", async () => {
    const chat = await open();
    for (const fields of notWritten) chat.say("7", "restart", { fields });
    chat.say("7", "status");
    expect(await chat.read()).toEqual(["status"]);
  });

  test("names files, marks forwarded words, and drops only a mention of the bot itself", async () => {
    const chat = await open();
    chat.say("7", "see this", { fields: file });
    chat.say("7", "", { fields: forward });
    for (const text of [`<@${own}> status`, "<@9> restart"]) chat.say("7", text, { fields: { text } });
    expect(await chat.read()).toEqual([
      "see this\nAttached, not fetched: log.txt",
      "Forwarded: restart",
      "status",
      expect.stringMatching(/@9>? restart/),
    ]);
  });

  test("hands on a wait, and in the middle of a backlog sits it out", async () => {
    const chat = await open();
    const thread = chat.say("7", "parent");
    chat.say("7", "reply", { thread });
    chat.answerNext(/./, [429, {}, { "retry-after": "30" }]);
    await expect(chat.read()).rejects.toMatchObject({ kind: "passing", wait: 30_000 });
    chat.answerNext(threadPath(thread), [429, { retry_after: 0.05 }]);
    expect(await chat.read()).toEqual(["parent", "reply"]);
    const [limited, again] = chat.requests.slice(-2);
    expect(again.at - limited.at).toBeGreaterThanOrEqual(45);
  });

  test("reads the channel while a thread is refused, says so once, and loses no reply", async () => {
    const chat = await open();
    const thread = chat.say("7", "parent");
    chat.say("7", "reply", { thread });
    chat.answerNext(threadPath(thread), noAccess, noAccess);
    expect([await chat.read(), await chat.read()]).toEqual([["parent"], []]);
    for (const texts of [[], ["reply"]]) {
      chat.state.cursor.lookedFarAt -= 60_000;
      expect(await chat.read()).toEqual(texts);
    }
    expect(chat.state.warnings).toEqual([expect.stringMatching(/^A reply in a thread cannot be read\. .*missing/i)]);
  });

  test("remembers a bounded number of threads, and reads none of the forgotten again", async () => {
    const chat = await open();
    const thread = chat.say("7", "parent", { at: Date.now() - HOUR });
    chat.say("7", "restart", { thread, at: Date.now() - HOUR });
    await chat.read();
    const later = chat.say("7", "later");
    for (let other = 0; other < 200; other++) chat.state.cursor.threads[other] = later;
    expect([await chat.read(), await chat.read()]).toEqual([["later"], []]);
    expect(Object.keys(chat.state.cursor.threads)).toHaveLength(200);
  });

  test("takes a wrong token or channel for a refusal, and a login page for passing trouble", async () => {
    const chat = await open();
    await expect(chat.read({ [token]: "wrong" })).rejects.toMatchObject({ kind: "refused" });
    await expect(chat.read({ [channel]: "404" })).rejects.toMatchObject({ kind: "refused" });
    chat.answerNext(/./, [200, "<html>"]);
    await expect(chat.read()).rejects.toMatchObject({ kind: "passing" });
  });
});

describe("Slack alone", () => {
  test.each([
    ["<http://example.com|example.com>", "example.com"],
    ["<mailto:a@example.com|a@example.com>", "a@example.com"],
    ["<https://example.com/x|the page>", "the page (https://example.com/x)"],
    ["<@U1> <#C1|ops> <#C2|> <!here> <!subteam^S1|@oncall>", "@U1 #ops #C2 @here @oncall"],
    ["&lt;@U1&gt; &amp;amp;", "<@U1> &amp;"],
  ])("%s was typed as %s", (stored, typed) => expect(asTyped(stored)).toBe(typed));

  test("reads a reply that was also sent to the channel once, however old its thread", async () => {
    const chat = await reading(slack, slackServer);
    const thread = chat.say("7", "parent");
    chat.sayMany(150);
    await chat.read();
    chat.say("7", "status", { thread, fields: { subtype: "thread_broadcast" } });
    expect(await chat.read()).toEqual(["status"]);
    expect(chat.state.messages[0].thread).toBe(thread);
    expect(await chat.read()).toEqual([]);
  });

  test("does not take a short page for the last", async () => {
    const chat = await reading(slack, slackServer);
    chat.settings.longestPage = 15;
    const said = chat.sayMany(40);
    expect(await chat.read()).toEqual(said);
  });

  test("tells its own trouble from what the operator must mend", async () => {
    const chat = await reading(slack, slackServer);
    chat.answerNext(/./, [200, { ok: false, error: "internal_error" }]);
    await expect(chat.read()).rejects.toMatchObject({ kind: "passing" });
    chat.settings.member = false;
    await expect(chat.read()).rejects.toMatchObject(refused("not_in_channel"));
    chat.settings.scopes = [];
    await expect(chat.read()).rejects.toMatchObject(refused("channels:history"));
  });
});

describe("Discord alone", () => {
  test.each([
    ["contentIntent", "Message Content Intent"],
    ["readHistory", "Read Message History"],
    ["viewChannel", "Missing Access"],
  ])("without %s it says what is missing, and then reads what waited", async (setting, advice) => {
    const chat = await reading(discord, discordServer);
    expect(await chat.read()).toEqual([]);
    chat.settings[setting] = false;
    chat.say("7", "status");
    await expect(chat.read()).rejects.toMatchObject(refused(advice));
    chat.settings[setting] = true;
    expect(await chat.read()).toEqual(["status"]);
  });

  test("stops asking for a thread's last message once that counts as deleted", async () => {
    const chat = await reading(discord, discordServer);
    const thread = chat.say("7", "parent", { at: Date.now() - HOUR });
    chat.say("7", "deleted", { thread, at: Date.now() - HOUR });
    chat.answerNext(new RegExp(thread), [200, []]);
    expect([await chat.read(), await chat.read()]).toEqual([["parent"], []]);
    chat.say("7", "on its way", { thread });
    chat.answerNext(new RegExp(thread), [200, []]);
    expect([await chat.read(), await chat.read()]).toEqual([[], ["on its way"]]);
  });
});

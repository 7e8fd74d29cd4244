import { expect, test } from "vitest";
import { makeBot } from "../../support/bot.ts";
import { clockedBot } from "../../support/clocked-bot.ts";
import { addChannel } from "../../support/liveness.ts";
import { until } from "../../support/until.ts";

const news = (messages) => messages().map(({ text }) => text.replace(/^.*?: /, ""));
const failing = (code) => `echo >>tries; [ -e up ] || exit ${code}`;

test("an alert that was refused is offered every five minutes until it is taken", async () => {
  const bot = clockedBot();
  const messages = addChannel(bot, "10-chat", failing(78));
  await bot.begin();
  const sendAt = (minutes) => {
    bot.at(minutes);
    return bot.call("send 10-chat");
  };
  bot.at(60);
  expect((await bot.call("watchdog")).code).toBe(1);
  await sendAt(64.9);
  expect(bot.read("tries")).toHaveLength(1);
  await sendAt(65);
  bot.write("up", "");
  await sendAt(70);
  await sendAt(75);
  expect(bot.read("tries")).toHaveLength(3);
  expect(messages()).toMatchObject([{ event: "alert", cause: "down" }]);
});

test("an open incident whose alert is gone from the outbox untold is told anew", async () => {
  const bot = clockedBot();
  await bot.begin();
  bot.at(60);
  const { json } = await bot.call("watchdog");
  const file = ".git/opsbot/alerts.json";
  bot.write(file, JSON.stringify({ ...JSON.parse(bot.read(file)), outbox: [] }));
  const messages = addChannel(bot);
  await bot.call("watchdog");
  await bot.call("watchdog");
  expect(messages()).toMatchObject([{ event: "alert", incident: json.open[0] }]);
});

test("an escalation that was refused follows the next one that gets through", async () => {
  const bot = clockedBot();
  const messages = addChannel(bot, "10-chat", failing(78));
  await bot.call("escalate first");
  bot.write("up", "");
  await bot.call("escalate second");
  expect(news(messages)).toEqual(["second", "first"]);
});

test("escalate leaves a backlog to its backoff, and identical messages wait as one", async () => {
  const bot = clockedBot();
  const messages = addChannel(bot, "10-chat", failing(75));
  for (const text of ["a", "b", "a", "c", "a"]) expect((await bot.call(`escalate ${text}`)).code).toBe(1);
  expect(bot.read("tries")).toHaveLength(5);
  bot.at(1);
  await bot.call("escalate d");
  expect(bot.read("tries")).toHaveLength(7);
  bot.write("up", "");
  await bot.call("watchdog");
  expect(news(messages)).toEqual(["b", "c", "a\n(said 3 times)", "d"]);
});

test("escalate skips a channel that is backing off while there is another", async () => {
  const bot = clockedBot();
  addChannel(bot, "10-dead", failing(75));
  await bot.call("escalate a");
  const messages = addChannel(bot, "20-chat");
  expect((await bot.call("escalate b")).code).toBe(0);
  expect([bot.read("tries").length, news(messages)]).toEqual([1, ["a", "b"]]);
});

test("a repeated escalation does not reset a dead channel's backoff", async () => {
  const bot = clockedBot();
  addChannel(bot, "10-dead", failing(75));
  await bot.call("escalate a");
  const messages = addChannel(bot, "20-chat");
  await bot.call("send 20-chat");
  expect((await bot.call("escalate a")).code).toBe(0);
  expect([bot.read("tries").length, messages().length]).toEqual([1, 2]);
});

test("escalate returns while a second channel hangs, which still gets to finish", async () => {
  const bot = makeBot();
  const slow = addChannel(bot, "10-slow", "until [ -e go ]; do sleep 0.05; done");
  addChannel(bot, "20-chat");
  expect(await bot.cli("escalate hello")).toMatchObject({ code: 0, stdout: "told · 20-chat · alert\n" });
  bot.write("go", "");
  await until("it is recorded", () => JSON.parse(bot.read(".git/opsbot/alerts.json")).outbox.length === 0);
  expect(news(slow)).toEqual(["hello"]);
});

test("a sender's background child may print after the sender has gone", async () => {
  const bot = makeBot();
  bot.script("escalate.d/10-mail", "(until [ -e go ]; do sleep 0.05; done; echo a && echo b >&2 && echo >sent) &");
  expect((await bot.cli("escalate hello")).code).toBe(0);
  bot.write("go", "");
  await until("the child has finished", () => bot.exists("sent"));
});

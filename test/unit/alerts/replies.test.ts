import { join } from "node:path";
import { expect, test } from "vitest";
import { fitsInChat } from "../../../src/alerts/channels/services.ts";
import { queueQuestion, withdrawQuestion } from "../../../src/alerts/questions.ts";
import { replyParts } from "../../../src/alerts/replies.ts";
import { parseCommand } from "../../../src/operator/chat/commands.ts";
import { openBot } from "../../../src/state/bot/open.ts";
import { chatFile } from "../../../src/state/chat.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { slackServer } from "../../support/chat/slack.ts";
import { clockedBot, START } from "../../support/clocked-bot.ts";
import { writeFile } from "../../support/infra.ts";
import { addChannel } from "../../support/liveness.ts";

/** A bot whose item `k` came from a thread in Slack. */
async function askedBot() {
  const bot = clockedBot();
  const opened = await openBot(findRepo(bot.root, { now: () => START, readOnly: false, monitorSchemas: {} }));
  const address = { channel: "slack", conversation: "C0OPS", thread: "17.5" };
  chatFile.write(opened, { commands: [], items: [{ key: "k", done: true, address }] });
  return { ...bot, opened };
}

const texts = (messages) => messages().map(({ text }) => text);

test("a reply goes to its thread and to no other channel, without secrets", async () => {
  const [bot, slack] = [await askedBot(), await slackServer()];
  const lines = Object.entries(slack.variables).map(([name, value]) => `${name}=${value}\n`);
  writeFile(join(bot.env.HOME, ".config/opsbot/ops.env"), lines.join(""), 0o600);
  await bot.call("channel add slack");
  const other = addChannel(bot, "20-pager");
  expect((await bot.call(["reply", "k", `used ${slack.variables.SLACK_BOT_TOKEN}`])).code).toBe(0);
  expect(slack.messages()).toMatchObject([{ text: "[ops] used [SLACK_BOT_TOKEN]", thread: "17.5" }]);
  expect([other(), JSON.parse(bot.read(".git/opsbot/alerts.json")).outbox]).toEqual([[], []]);
});

test("a reply waits for its own script while that fails, even in a pause", async () => {
  const bot = await askedBot();
  const [own, other] = [addChannel(bot, "10-slack", "[ -e up ] || exit 75"), addChannel(bot, "20-pager")];
  await bot.call("pause");
  expect(await bot.call("reply k done")).toMatchObject({ code: 1, text: expect.stringContaining("kept") });
  bot.write("up", "");
  bot.at(1);
  await bot.call("send 20-pager");
  await bot.call("send 10-slack");
  expect([own(), other()]).toMatchObject([[{ event: "reply", text: "[ops] done" }], []]);
});

test("a reply that its own script refuses goes to the others", async () => {
  const bot = await askedBot();
  addChannel(bot, "10-slack", "exit 78");
  const other = addChannel(bot, "20-pager");
  await bot.call("reply k done");
  await bot.call("send 20-pager");
  expect(texts(other)).toEqual(["[ops] done"]);
});

test("a reply with no script of its own goes to any, unless it cannot be sent as given", async () => {
  const bot = await askedBot();
  const messages = addChannel(bot, "10-notslack");
  expect(await bot.call("reply other done")).toMatchObject({ code: 2, text: expect.stringContaining("escalate") });
  expect(await bot.call(["reply", "k", "x".repeat(10_000)])).toMatchObject({
    code: 2,
    text: expect.stringContaining("Shorten"),
  });
  await bot.call("reply k done");
  expect(texts(messages)).toEqual(["[ops] done"]);
});

test("a question is sent in a pause, with its choices, unless it was withdrawn", async () => {
  const bot = await askedBot();
  const messages = addChannel(bot, "10-chat", 'echo "$OPSBOT_CHOICES" >>choices');
  await bot.call("pause");
  for (const id of ["A", "B"]) queueQuestion(bot.opened, { id, text: id, choices: [`allow ${id}`, `deny ${id}`] });
  withdrawQuestion(bot.opened, "A");
  await bot.call("send 10-chat");
  expect([texts(messages), bot.read("choices")]).toEqual([["B"], "allow B\ndeny B\n"]);
});

test("a reply is never a command, and a long one is divided with nothing lost", async () => {
  const { opened } = await askedBot();
  expect(parseCommand(replyParts(opened, "restart")[0], () => true)).toBeUndefined();
  for (const [text, between] of [
    [Array.from({ length: 500 }, (_, line) => `line ${line}`).join("\n"), "\n"],
    ["👨‍👩‍👧&".repeat(400), ""],
  ]) {
    const parts = replyParts(opened, text);
    expect(parts.map(fitsInChat)).toEqual(parts.map(() => true));
    expect(parts.map((part, at) => part.replace(`[ops] (${at + 1}/${parts.length})\n`, "")).join(between)).toBe(text);
  }
  expect(replyParts(opened, "x".repeat(20_000)).at(-1)).toMatch(/^\[ops\] \(5\/5\)\nx+…$/);
});

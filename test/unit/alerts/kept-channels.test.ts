import { chmodSync, readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { keptChannelsRoot } from "../../../src/alerts/kept-channels.ts";
import { clockedBot } from "../../support/clocked-bot.ts";
import { addChannel } from "../../support/liveness.ts";

const CHAT = "opsbot.d/escalate.d/10-chat";

function commitAll(bot) {
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Change");
}

/** A bot whose watchdog has seen these channels. Its loop is never late. */
async function botWith(...names) {
  const bot = clockedBot({ liveness: { watchdog_minutes: 999 } });
  const channels = names.map((name) => addChannel(bot, name));
  commitAll(bot);
  const watchAt = (minutes) => {
    bot.at(minutes);
    return bot.call("watchdog");
  };
  await watchAt(0);
  const heard = () => channels.map((messages) => messages().map(({ event, cause }) => `${event} ${cause}`));
  return { bot, watchAt, heard };
}

test.each([
  ["deleted", (bot) => rmSync(bot.path(CHAT))],
  ["without its run bit", (bot) => chmodSync(bot.path(CHAT), 0o644)],
  ["emptied", (bot) => bot.write(CHAT, "", 0o755)],
  ["saved with CRLF", (bot) => bot.write(CHAT, "#!/bin/sh\r\ntrue\r\n", 0o755)],
  ["in conflict", (bot) => bot.write(CHAT, "#!/bin/sh\n<<<<<<< HEAD\n", 0o755)],
])("a channel that is %s still sends, and its loss is told", async (_, harm) => {
  const { bot, watchAt, heard } = await botWith("10-chat", "20-mail");
  harm(bot);
  await watchAt(20);
  expect(heard()).toEqual([[], []]);
  await watchAt(22);
  rmSync(bot.path(CHAT), { force: true });
  bot.git("checkout", "--", CHAT);
  await watchAt(23);
  const story = ["alert channel-lost", "recovery channel-lost"];
  expect(heard()).toEqual([story, story]);
});

test("a branch from before the bot keeps its channels, even beside a stray script", async () => {
  const { bot, watchAt, heard } = await botWith("10-chat");
  bot.git("switch", "-q", "--orphan", "pages");
  bot.git("commit", "-q", "--allow-empty", "-m", "Pages");
  addChannel(bot, "20-stray");
  await watchAt(20);
  await watchAt(22);
  expect(heard()[0].sort()).toEqual(["alert channel-lost", "alert settings-invalid"]);
});

test("a removal that is committed is final while another channel remains", async () => {
  const { bot, watchAt, heard } = await botWith("10-chat", "20-mail");
  rmSync(bot.path(CHAT));
  commitAll(bot);
  await watchAt(20);
  expect(readdirSync(`${keptChannelsRoot(bot)}/opsbot.d/escalate.d`)).toEqual(["20-mail"]);

  rmSync(bot.path("opsbot.d/escalate.d"), { recursive: true });
  commitAll(bot);
  await watchAt(30);
  await watchAt(32);
  expect(heard()).toEqual([[], ["alert channel-lost"]]);

  rmSync(keptChannelsRoot(bot), { recursive: true });
  expect(await watchAt(33)).toMatchObject({ code: 0, json: { open: [], undelivered: 0 } });
});

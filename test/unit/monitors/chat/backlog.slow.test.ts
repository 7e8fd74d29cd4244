import { expect, onTestFinished, test } from "vitest";
import { readChannel } from "../../../../monitors/chat/read.ts";
import { SOURCES } from "../../../../monitors/chat/services/index.ts";
import { makeBot } from "../../../support/bot.ts";
import { discordServer } from "../../../support/chat/discord.ts";
import { slackServer } from "../../../support/chat/slack.ts";
import { telegramServer } from "../../../support/chat/telegram.ts";
import { endProcessesOf } from "../../../support/processes.ts";
import { until } from "../../../support/until.ts";

const HOUR = 3600_000;

test("after an hour offline and a kill in the backlog, each job is one item, and no old command runs", async () => {
  const servers = { telegram: await telegramServer(), slack: await slackServer(), discord: await discordServer() };
  const names = Object.keys(servers);
  const bot = makeBot({ chat: { operators: names.map((name) => `${name}:7`) } });
  onTestFinished(() => endProcessesOf(bot));
  const secrets = Object.values(servers).flatMap(({ variables }) => Object.entries(variables));
  bot.write("../home/.config/opsbot/ops.env", secrets.map((pair) => `${pair.join("=")}\n`).join(""), 0o600);

  const at = Date.now() - HOUR;
  const jobsOf = (name) => [1, 2, 3].map((count) => `${name} job ${count}`);
  for (const [name, { say, variables }] of Object.entries(servers)) {
    bot.script(`escalate.d/10-${name}`, "cat >/dev/null");
    for (const text of [...jobsOf(name), "pause"]) say("7", text, { at });
    // A reading that stores nothing leaves the cursor where it was before the gap.
    const channel = { name, source: SOURCES[name], variables };
    for await (const _ of readChannel({ stateDir: bot.path(".git/opsbot") }, channel, at - 1000, AbortSignal.any([])))
      break;
  }

  async function runUntil(what, condition) {
    const watcher = bot.cli("monitor run chat");
    await until(what, condition);
    watcher.child.kill("SIGKILL");
    await watcher;
  }
  const stored = () => JSON.parse(bot.read(".git/opsbot/chat.json"));
  await runUntil("a job is being stored", () => stored().items.length > 0);
  await runUntil("each last message is dealt with", () => stored().commands.filter(({ done }) => done).length === 3);

  const { stdout } = await bot.cli("cycle begin");
  for (const name of names) expect(stdout.match(new RegExp(`${name} job \\d`, "g"))).toEqual(jobsOf(name));
  expect(bot.exists(".git/opsbot/pause.json")).toBe(false);
});

import { expect } from "vitest";
import { pairBy, writeSecrets } from "../support/chat/pairing.ts";
import { telegramServer } from "../support/chat/telegram.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

systemdTest("a drill passes only once the monitor has brought its code back", async (tools) => {
  const bot = tools.makeBot({ runtime: { adapter: "tmux" } });
  const server = await telegramServer(tools);
  writeSecrets(bot, server.variables);
  await bot.cli("channel add telegram --operator 7");
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Take commands");
  await bot.cli("infra install");
  const codes = () => server.shown().flatMap((text) => /drill \d{8}/.exec(text) ?? []);

  const unanswered = await bot.cli("drill --reply-within 1s");
  expect(unanswered).toMatchObject({ code: 1, stdout: expect.stringMatching(/no +chat +the code did not come back/) });

  const drilling = bot.cli("drill");
  server.say("7", await until("the second code is sent", () => codes()[1]));
  expect(await drilling).toMatchObject({ code: 0, stdout: expect.stringMatching(/yes +chat +telegram:7 sent/) });

  expect((await bot.cli("drill --one-way")).code).toBe(0);
  expect(codes()).toHaveLength(2);

  // The running monitor reads for the pairing, since Telegram allows a token one reader.
  const second = await pairBy(bot, "telegram", (code) => server.say("9", code));
  expect(second).toMatchObject({ code: 0, stdout: expect.stringContaining("added · telegram:9") });
  expect(server.requests.filter(({ status }) => status === 409)).toEqual([]);
});

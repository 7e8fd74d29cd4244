import { expect } from "vitest";
import { listFolder } from "../../src/system/files/files.ts";
import { systemdTest } from "../support/systemd.ts";
import { nodeTests } from "../support/tested-project.ts";
import { until } from "../support/until.ts";

systemdTest("under systemd a regression is one item, and another if it breaks again", async ({ host, makeBot }) => {
  const bot = makeBot();
  const stored = (name) => JSON.parse(bot.read(`.git/opsbot/tests/${name}.json`));
  const save = async (body, notices) => {
    bot.write("a.test.js", nodeTests({ adds: body }));
    await until(`notice ${notices} is dealt with`, () => stored("announced") === notices);
  };
  bot.write("a.test.js", nodeTests({ adds: "" }));
  await bot.cli("monitor add tests");
  bot.git("add", ".");
  bot.git("commit", "-qm", "Watch the tests");
  await bot.cli("pause");
  expect(await bot.cli("infra install")).toMatchObject({ code: 0 });
  await until("the first run is over", () => stored("board").covers);

  await save("throw 1", 1);
  const first = stored("watcher");
  await host.systemctl("restart", "opsbot-ops-monitor-tests.service");
  await until("a new watcher is up", () => ![first, null].includes(stored("watcher")));
  await save("", 2);
  await save("throw 1", 3);

  const inbox = listFolder(bot.path(".git/opsbot/inbox")).flatMap((name) => bot.jsonl(`.git/opsbot/inbox/${name}`));
  const item = { from: "tests", check: "js", text: expect.stringContaining("adds") };
  expect(inbox).toMatchObject([item, item]);
  expect(inbox[0].key).not.toBe(inbox[1].key);
});

import { expect, test } from "vitest";
import { send } from "../../../src/alerts/deliver.ts";
import { emitRedacted } from "../../../src/loop/items/emit.ts";
import { scriptsAt } from "../../../src/scripts/find.ts";
import { openBot } from "../../../src/state/bot/open.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { clockedBot } from "../../support/clocked-bot.ts";

const SECRET = "s3cret-0123456789-abcdefghij";

function botWithSecret() {
  const bot = clockedBot();
  bot.write("../home/.config/opsbot/ops.env", `TOKEN=${SECRET}\n`);
  return bot;
}

test("no part of a secret is committed, even from where a reason is cut", async () => {
  const bot = botWithSecret();
  await bot.call(["outage", "record", "refused", "--note", `note ${SECRET}`]);
  await bot.call(["nudge", "--now", "--reason", `${"x".repeat(285)}${SECRET}`]);
  bot.feed({ key: "a" });
  await bot.begin();
  await bot.end(`--summary summary:${SECRET}`);
  const history = bot.git("log", "-p");
  expect(history).not.toContain("s3cret");
  for (const text of ["note [TOKEN]", "x[TOKEN]", "summary:[TOKEN]"]) expect(history).toContain(text);
});

test("a bundled monitor's item has no secret in its text", async () => {
  const bot = botWithSecret();
  const opened = await openBot(findRepo(bot.root, { now: Date.now, readOnly: false }));
  await emitRedacted(opened, [{ key: "a", text: `401 for ${SECRET}` }], { source: "tests", wake: false });
  expect((await bot.call("check --peek")).json.items).toMatchObject([{ text: "401 for [TOKEN]" }]);
});

test("an incident goes out without the secret that it quotes, whole or cut off", async () => {
  const bot = botWithSecret();
  bot.script("escalate.d/file", "cat >../sent");
  const opened = await openBot(findRepo(bot.root, { now: Date.now, readOnly: false }));
  const message = {
    event: "alert",
    incident: "1",
    cause: "blocked",
    text: `the screen shows ${SECRET} and ${SECRET.slice(0, 12)}… s3cret-key…`,
  } as const;
  await send(opened, scriptsAt(bot.root, "escalate")[0], message);
  expect(bot.read("../sent")).toBe("the screen shows [TOKEN] and [TOKEN]… s3cret-key…\n");
});

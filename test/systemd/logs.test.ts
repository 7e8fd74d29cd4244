import { expect } from "vitest";
import { callInfra, install } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

systemdTest("logs shows and follows this bot's units, and no other bot's", async ({ host, makeBot }) => {
  const [ops, eu] = [makeBot({ timezone: "Asia/Tokyo" }), makeBot({ name: "ops-eu" })];
  expect(await ops.cli("logs")).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("has nothing") });
  for (const bot of [ops, eu]) {
    bot.script("monitor.d/greet", String.raw`printf '\033[31mhello from %s\n' "$OPSBOT_NAME"; exec sleep 1000`);
    await install(bot);
  }
  const say = (bot, words) => callInfra(host, bot, `createTransient(bot, "send", [], ["/bin/echo", "${words}"])`);
  await until("the other bot has logged", async () =>
    (await host.journal("opsbot-ops-eu-monitor-greet")).includes("hello"),
  );

  const following = ops.cli("logs -f");
  let shown = "";
  following.child.stdout.on("data", (text) => {
    shown += text;
  });
  await until("the past is shown", () => shown.includes("hello from ops\n"));
  await say(eu, "sent by ops-eu");
  await say(ops, "sent by ops");
  await until("the sender's line follows", () => shown.includes(" send: sent by ops\n"));

  expect(shown).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d monitor-greet: hello from ops$/m);
  expect(shown).toMatch(/ systemd: Started .*greet/);
  expect(shown).not.toContain("ops-eu");
  const entries = JSON.parse((await ops.cli("logs --json")).stdout);
  expect(entries).toContainEqual({ at: expect.stringMatching(/Z$/), source: "send", message: "sent by ops" });
});

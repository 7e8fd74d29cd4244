import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addChannel, CHANNELS, renewChannel } from "../../../../src/alerts/channels/index.ts";
import { sendNotice } from "../../../../src/alerts/channels/send.ts";
import { cleanEnvironment, launcher, makeBot, run, scratchFolder } from "../../../support/bot.ts";
import { discordServer } from "../../../support/chat/discord.ts";
import { slackServer } from "../../../support/chat/slack.ts";
import { chatServer, SECRET } from "../../../support/chat-server.ts";
import { writeFile } from "../../../support/infra.ts";

const ALARM = { OPSBOT_NAME: "ops", OPSBOT_EVENT: "alert", OPSBOT_INCIDENT: "i-1", OPSBOT_CAUSE: "watchdog-failed" };

/** Runs a channel's script as the last-resort alarm does. Unless `env` says otherwise, the package is gone. */
function runScript(kind, env, input = "hello\n", root = scratchFolder()) {
  const { path } = addChannel({ root, readOnly: false }, kind);
  const variables = { ...cleanEnvironment(root), ...ALARM, OPSBOT_CORE: join(root, "gone"), ...env };
  return run(join(root, path), [], { cwd: root, env: variables, input });
}

test("channel add names the secret, overwrites nothing, and its script carries a message", async () => {
  const [bot, server] = [makeBot(), await chatServer("webhook")];
  const file = join(bot.env.HOME, ".config/opsbot/ops.env");
  expect((await bot.cli("channel add webhook")).stdout).toContain(`${file}, with mode 0600:\n  WEBHOOK_URL=`);
  writeFile(file, `WEBHOOK_URL=${server.variables.WEBHOOK_URL}\n`, 0o600);
  expect(await bot.cli("escalate hello")).toMatchObject({ code: 0 });
  const text = `[ops] ops on ${hostname()}: hello`;
  expect(server.requests.map(({ json }) => json)).toEqual([
    { event: "alert", incident: expect.stringMatching(/./), cause: "escalate", bot: "ops", host: hostname(), text },
  ]);

  expect(addChannel({ root: bot.root, readOnly: false }, "webhook").outcome).toBe("present");
  expect(bot.exists(addChannel({ root: bot.root, readOnly: true }, "ntfy").path)).toBe(false);
  bot.write("opsbot.d/escalate.d/10-webhook", "mine");
  expect([(await bot.cli("channel add webhook")).code, bot.read("opsbot.d/escalate.d/10-webhook")]).toEqual([
    1,
    "mine",
  ]);
  expect((await bot.cli("channel add slak")).stderr).toContain('Did you mean "slack"?');
});

test("a long wait holds later runs back, for that destination alone", async () => {
  const { root } = makeBot();
  const [busy, other] = [
    await chatServer("slack", [[429, "", { "retry-after": "600" }]]),
    await chatServer("slack", [[404]]),
  ];
  const codes = [];
  for (const { variables } of [busy, busy, other]) {
    codes.push((await runScript("slack", { ...variables, OPSBOT_CORE: launcher }, "hello", root)).code);
  }
  expect([codes, busy.requests.length, other.requests.length]).toEqual([[75, 75, 78], 1, 1]);
});

test("where only a proxy leads out, curl takes over", async () => {
  const [direct, proxy] = [await chatServer("slack"), await chatServer("slack")];
  direct.close();
  const { code } = await runScript("slack", { ...direct.variables, OPSBOT_CORE: launcher, http_proxy: proxy.base });
  expect([code, proxy.requests[0].shown]).toEqual([0, "hello"]);
});

test.each(CHANNELS)("with the package gone, %s gets the gist as text, and no argv holds the secret", async (kind) => {
  const [root, server] = [scratchFolder(), await chatServer(kind)];
  writeFile(join(root, "bin/curl"), '#!/bin/sh\necho "$@" >argv\nexec /usr/bin/curl "$@"\n', 0o755);
  const first = '@everyone <!here> & "q" \\n 100%s $(id) 😀';
  const input = `${first}\n\`\`\`\x1b\nx${"é".repeat(5000)}\n${"more\n".repeat(2000)}Next: mend it\n`;
  const env = { ...server.variables, PATH: `${root}/bin:/usr/bin:/bin` };
  expect(await runScript(kind, env, input, root)).toMatchObject({ code: 0 });
  const [{ shown, headers }] = server.requests;
  expect(shown.replaceAll("'", "`")).toBe(`${first}\n\`\`\`\nx${"é".repeat(149)}\nmore\nNext: mend it`);
  expect(headers.authorization).toBe(["ntfy", "webhook"].includes(kind) ? "Bearer tk_bearer" : undefined);
  expect(readFileSync(join(root, "argv"), "utf8")).not.toMatch(new RegExp(`${SECRET}|tk_bearer`));
  expect(await run("shellcheck", [`opsbot.d/escalate.d/10-${kind}`], { cwd: root })).toMatchObject({ stdout: "" });
});

test.each([
  [[404, "no_service"], 78, 1],
  [[307, "", { location: "/elsewhere" }], 78, 1],
  [[200, "<html>Log in</html>"], 75, 1],
  [[429, "slow_down", { "retry-after": "600" }], 75, 1],
  [[429, "slow_down", { "retry-after": "1" }], 0, 2],
])("with the package gone, the answer %j exits %i", async (answer, code, requests) => {
  const server = await chatServer("slack", [answer]);
  expect([(await runScript("slack", server.variables)).code, server.requests.length]).toEqual([code, requests]);
});

test.each([
  ["slack", slackServer],
  ["discord", discordServer],
])("with the package gone, %s needs no webhook beside the bot's token", async (kind, start) => {
  const { variables, shown } = await start();
  expect([(await runScript(kind, variables, "a <b> & c\n")).code, shown()]).toEqual([0, ["a <b> & c"]]);
});

test("curl, which cuts a message, sends no request for approval", async () => {
  const { variables, requests } = await chatServer("ntfy");
  expect([(await runScript("ntfy", { ...variables, OPSBOT_CHOICES: "allow K7" })).code, requests]).toEqual([75, []]);
});

test("with the package gone, a missing secret is named with its file", async () => {
  const stderr = expect.stringMatching(/NTFY_URL is not set. Add it to .*\/opsbot\/ops\.env/);
  expect(await runScript("ntfy", {})).toMatchObject({ code: 78, stderr });
});

test.each([
  ["workflows", "", true],
  ["triggers", '{"ok":true}', true],
  ["triggers", '{"ok":false,"error":"invalid_arguments"}', false],
  ["workflows", "<html>Log in</html>", false],
  ["services", "", false],
])("from a Slack URL under /%s/, is 200 %j a receipt, in Node and in curl? %s", async (folder, body, taken) => {
  const server = await chatServer("slack", Array(2).fill([200, body]));
  const variables = { SLACK_WEBHOOK_URL: `${server.base}/${folder}/T1/${SECRET}` };
  const { outcome } = await sendNotice("slack", { bot: "ops", text: "hello" }, variables);
  expect([outcome, (await runScript("slack", variables)).code]).toEqual(taken ? ["sent", 0] : ["passing", 75]);
});

test.each(CHANNELS)("the %s script that 0.1.0 wrote counts as ours, until it is edited", (kind) => {
  const root = scratchFolder();
  const released = readFileSync(join(import.meta.dirname, "released", kind), "utf8");
  const outcomes = [released, `${released}# mine\n`].map((text) => {
    writeFile(join(root, `opsbot.d/escalate.d/10-${kind}`), text);
    return addChannel({ root, readOnly: false }, kind).outcome;
  });
  expect(outcomes).toEqual(["present", "differs"]);
});

test("a two-way channel gets today's script in place of the one that 0.1.0 wrote", () => {
  const root = scratchFolder();
  const path = join(root, "opsbot.d/escalate.d/10-ntfy");
  writeFile(path, readFileSync(join(import.meta.dirname, "released/ntfy"), "utf8"));
  renewChannel({ root, readOnly: false }, "ntfy");
  expect(readFileSync(path, "utf8")).toContain("sent whole or not at all");
});

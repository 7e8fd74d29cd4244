import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { settingsText } from "../../../../src/operator/init/settings.ts";
import { parseSettings } from "../../../../src/settings/parse.ts";
import { settingsWarnings } from "../../../../src/settings/warnings.ts";
import { launcher, makeBot, run } from "../../../support/bot.ts";
import { until } from "../../../support/until.ts";

function plainRepository(folder = "bot") {
  const bot = makeBot({}, { folder });
  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "Not a bot");
  return bot;
}

test.each(["claude", "codex"] as const)(
  "the settings for %s are valid, and remind every four hours",
  async (client) => {
    const { settings } = await parseSettings(
      settingsText({ name: "a", agent: "b", adapter: "herdr", client, restart: true }),
    );
    expect(settings).toMatchObject({
      name: "a",
      mark: "[a]",
      liveness: { remind_minutes: 240 },
      runtime: { adapter: "herdr", agent: "b", restart: { kind: client } },
    });
    expect(settings.loop.prompt.startsWith("/loop ")).toBe(client === "claude");
    expect(settingsWarnings(settings)).toEqual([]);
  },
);

test("the printed commit works with no author and an ignore file, and the first cycle shows a request", async () => {
  const bot = plainRepository("Night's $Watch 2");
  bot.git("config", "--remove-section", "user");
  bot.git("config", "user.useConfigOnly", "true");
  bot.write(".gitignore", "*.d\n.claude\n");
  bot.git("add", ".gitignore");
  const { stdout, stderr } = await bot.cli("init --json");
  const { name, next, secrets } = JSON.parse(stdout);
  expect(name).toBe("night-s-watch-2");
  expect(stderr).toContain("nobody can be told");
  expect(fs.statSync(secrets.path)).toMatchObject({ size: 0, mode: 0o100600 });
  const settings = JSON.parse(bot.read("opsbot.json"));
  expect(settings.runtime.adapter).toBe("tmux");
  expect(JSON.parse(bot.read(settings.$schema)).properties.name.description).toBeTruthy();

  const commit = next.find(({ command }) => command.startsWith("git")).command;
  expect(await run("sh", ["-c", commit], { env: bot.env })).toMatchObject({ code: 0 });
  expect(bot.git("status", "--porcelain")).toBe("A  .gitignore");
  expect(bot.git("ls-files")).toContain("opsbot.d/heartbeat.d/10-requests");

  bot.write('opsbot.d/requests/a "b"', 'Say "grüß"\tto C:\\x\r\nand\u001b stop\n');
  const begun = await bot.cli("cycle begin");
  expect(begun.code).toBe(10);
  expect(begun.stdout).toMatch(/Say "grüß"\sto C:\\x\n.*and stop/);
});

test("a bot keeps its files and secrets, and gets only what it lacks", async () => {
  const bot = makeBot();
  bot.script("heartbeat.d/mine", "true");
  bot.script("escalate.d/10-ntfy", "true");
  bot.write("../home/.config/opsbot/ops.env", "NTFY_URL=kept\n", 0o600);
  const own = ["opsbot.json", "opsbot.d/escalate.d/10-ntfy", "../home/.config/opsbot/ops.env"];
  const before = own.map(bot.read);
  const { stdout, stderr } = await bot.cli("init --name other --channel ntfy");
  expect(own.map(bot.read)).toEqual(before);
  expect(fs.readdirSync(bot.path("opsbot.d/heartbeat.d"))).toEqual(["mine"]);
  expect(stdout).toMatch(/created +.claude\/settings.json/);
  expect(stdout).not.toContain("NTFY_URL");
  expect(stderr).toContain('its name is "ops"');
});

test("a bad name or a broken hook file is refused before anything is written", async () => {
  const bot = plainRepository();
  expect(await bot.cli("init --name Ops")).toMatchObject({ code: 2, stderr: expect.stringContaining("lower-case") });
  bot.write(".claude/settings.json", "{");
  expect(await bot.cli("init")).toMatchObject({ code: 1, stderr: expect.stringContaining("settings.json") });
  expect(fs.readdirSync(bot.root).sort()).toEqual([".claude", ".git"]);
});

test("on a terminal it asks, asks again after a bad answer, and can be cancelled", async () => {
  const bot = plainRepository();
  const tmux = (...args) =>
    run("tmux", ["-f", "/dev/null", "-S", join(bot.scratch, "tmux"), ...args], { cwd: bot.root, env: bot.env });
  onTestFinished(() => tmux("kill-server"));
  const shows = (text) => until(text, async () => (await tmux("capture-pane", "-p", "-J")).stdout.includes(text));
  const script = '"$0" init; echo "first $?"; read -r _; "$0" init --agent pane; echo "second $?"; read -r _';
  await tmux("new-session", "-d", "-x", "200", "-y", "80", "sh", "-c", script, launcher);

  await shows("The bot's name [bot]:");
  await tmux("send-keys", "C-c");
  await shows("first 1");
  expect(bot.exists("opsbot.json")).toBe(false);

  await tmux("send-keys", "Enter", "Bad Name", "Enter");
  await shows("That must be up to 32 lower-case");
  await tmux("send-keys", "night", "Enter", "codex", "Enter", "Enter", "pigeon", "Enter", "slack", "Enter");
  await shows("(yes, no) [yes]:");
  await tmux("send-keys", "Enter");
  await shows("second 0");
  await shows("SLACK_WEBHOOK_URL=");
  expect(JSON.parse(bot.read("opsbot.json"))).toMatchObject({
    name: "night",
    runtime: { adapter: "tmux", agent: "pane", client: "codex", restart: { kind: "codex" }, allow_loop: true },
  });
  expect(bot.exists(".codex/hooks.json")).toBe(true);
});

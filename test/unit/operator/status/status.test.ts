import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keptChannelsRoot } from "../../../../src/alerts/kept-channels.ts";
import { markerLine } from "../../../../src/system/systemd/unit-files.ts";
import { launcher, makeBot } from "../../../support/bot.ts";
import { clockedBot, minute } from "../../../support/clocked-bot.ts";
import { writeFile } from "../../../support/infra.ts";
import { addChannel } from "../../../support/liveness.ts";
import { promtool } from "../../../support/promtool.ts";
import { until } from "../../../support/until.ts";
import { watchedBot } from "../../../support/watched-bot.ts";

const snapshot = (folder) =>
  fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const { mtimeMs, size } = fs.lstatSync(join(folder, name));
    return `${name} ${mtimeMs} ${size}`;
  });

test("a loop goes from healthy to overdue to an incident and back, and looking changes nothing", async () => {
  const bot = await watchedBot({ timezone: "Europe/Berlin" });
  bot.at(5);
  expect((await bot.call("status")).text).toMatch(
    /^healthy · ops on .*\n\nLast cycle {2}5 min ago · 2026-03-04 11:00 Europe\/Berlin · nothing new\nNext wake {3}in 5 min/,
  );
  bot.at(13);
  expect(await bot.standing()).toEqual([1, "unhealthy", "problem overdue"]);

  bot.at(61);
  const before = snapshot(bot.scratch);
  expect(await bot.standing()).toEqual([1, "unhealthy", "problem silent", "problem watchdog-silent"]);
  expect(snapshot(bot.scratch)).toEqual(before);
  await bot.call("watchdog --dry-run");
  expect((await bot.call("status")).json.details).toMatchObject({ watchdogRan: minute(0), incidents: [] });

  await bot.call("watchdog");
  const { details } = (await bot.call("status")).json;
  expect(details).toMatchObject({ watchdogRan: minute(61), incidents: [{ cause: "silent", told: ["10-chat"] }] });
  await bot.begin();
  expect(await bot.standing()).toEqual([0, "healthy"]);
});

test("a pause comes first and exits 0, and the strip reads without colour", async () => {
  const bot = await watchedBot();
  bot.at(90);
  await bot.begin();
  bot.at(150);
  await bot.call(["pause", "--reason", "moving\x1b[2J\nhouse"]);
  bot.at(270);
  const { code, text } = await bot.call("status");
  expect(code).toBe(0);
  expect(text).toMatch(/^paused · ops on .* · until resumed \(moving house\)\n/);
  expect(text).toMatch(/\[ {43}XXppp\] now\n.*X outage {2}p paused/);
});

test("a channel that fails is never healthy, and having none is a warning", async () => {
  // Two channels send from processes of their own, by whose real clock an older message would have expired.
  const bot = await watchedBot({}, Date.now());
  addChannel(bot, "10-chat", "exit 1");
  await bot.call("escalate help");
  expect(await bot.standing()).toEqual([1, "unhealthy", "problem undelivered", "warning channel-failing"]);

  addChannel(bot, "10-chat", "echo revoked >&2; exit 78");
  addChannel(bot, "20-mail");
  await bot.call("watchdog");
  expect(await bot.standing()).toEqual([1, "unhealthy", "problem channel-refused"]);
  addChannel(bot, "10-chat");
  await bot.call("escalate test");
  await until("both have sent", () => JSON.parse(bot.read(".git/opsbot/alerts.json")).outbox.length === 0);
  expect(await bot.standing()).toEqual([0, "healthy"]);

  fs.rmSync(bot.path("opsbot.d/escalate.d"), { recursive: true });
  expect(await bot.standing()).toEqual([0, "healthy", "warning channel-lost"]);
  fs.rmSync(keptChannelsRoot(bot), { recursive: true });
  expect(await bot.standing()).toEqual([0, "healthy", "warning no-channel"]);
  expect((await bot.call("status")).text).toMatch(/^healthy · .* · but nobody can be told\n/);
});

test("an open cycle is not overdue, and one failed input is only a warning", async () => {
  const bot = await watchedBot();
  bot.script("heartbeat.d/20-mail", "echo refused >&2; exit 1");
  bot.at(1);
  await bot.begin();
  await bot.call("nudge --now --reason deploy");
  bot.at(20);
  expect(await bot.standing()).toEqual([0, "healthy", "warning input-failing"]);
  const { text } = await bot.call("status");
  expect(text).toMatch(/20-mail failed once: refused.*Lock +held · the cycle begun.*Wakes +1 waiting · deploy/s);
});

test("no systemd is could-not-tell; no runtime, no units and bad settings are problems", async () => {
  const bot = await watchedBot();
  bot.systemd.mockRestore();
  expect(await bot.standing()).toEqual([1, "unknown", "doubt units-unknown"]);
  expect((await bot.call("status")).text).toMatch(/^cannot tell · /);

  await bot.herdr.close();
  fs.rmSync(bot.path(".git/opsbot/installation.json"));
  bot.configure({ nmae: "ops" });
  const problems = ["problem settings-invalid", "problem down", "problem not-installed"];
  expect(await bot.standing()).toEqual([1, "unhealthy", ...problems]);

  fs.rmSync(bot.path(".git/opsbot"), { recursive: true });
  expect(await bot.call("status")).toMatchObject({ code: 1, text: expect.stringMatching(/^cannot tell.*nmae/s) });
});

test("--all lists a broken bot beside the others, as metrics too", async ({ skip }) => {
  const bot = clockedBot();
  expect(await bot.call("status --all")).toMatchObject({ code: 1, json: [] });
  const paused = makeBot({ name: "web" });
  paused.script('monitor.d/a"b\\c@5m', "true");
  await bot.call("pause", paused.root);
  const bots = [
    ["gone", "/no/such"],
    ["ops", bot.root],
    ["ops", "/moved/away"],
    ["web", paused.root],
  ];
  for (const [index, [name, root]] of bots.entries()) {
    const unit = join(bot.env.HOME, `.config/systemd/user/opsbot-${name}-${index}.service`);
    writeFile(unit, markerLine({ bot: name, root, launcher }));
  }
  const { code, text } = await bot.call("status --all");
  expect(code).toBe(1);
  expect(text).toMatch(/^cannot tell +gone .*does not exist.*\nnot healthy +ops .*\ncannot tell +ops .*\npaused +web /);

  const metrics = await bot.call("status --all --prometheus");
  expect(metrics.code).toBe(0);
  expect(metrics.text.match(/^.*opsbot_healthy.*$/gm).slice(2)).toEqual([
    'opsbot_healthy{bot="gone"} 0',
    'opsbot_healthy{bot="ops"} 0',
    'opsbot_healthy{bot="web"} 1',
  ]);
  expect(metrics.text).toContain('opsbot_paused{bot="ops"} 0');
  expect(metrics.text).not.toContain("last_cycle");
  expect(promtool(skip, ["check", "metrics"], `${metrics.text}\n`)).toEqual({ code: 0, said: "" });
});

test("with no arguments the CLI shows status, and outside a bot what to do", async () => {
  const bot = makeBot();
  const [inside, outside] = await Promise.all([bot.cli([]), bot.cli([], { cwd: bot.scratch })]);
  expect(inside).toMatchObject({ code: 1, stdout: expect.stringMatching(/^not healthy · ops .*infra install/s) });
  expect(bot.exists(".git/opsbot")).toBe(false);
  expect(outside).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not in a git repository.* init\n.*--help/s),
  });
});

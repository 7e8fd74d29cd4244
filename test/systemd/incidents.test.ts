import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/infra.ts";
import { logCycle } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { makeTimeline, seconds, startTimeline } from "../support/timeline.ts";
import { until } from "../support/until.ts";

const QUICK = { liveness: { grace_minutes: seconds(1) } };

const obstaclesTo = (loop) => {
  const set = (fields) => () => Object.assign(loop.agent, fields);
  const merging = loop.bot.path(".git/MERGE_HEAD");
  return {
    dialog: [set({ status: "blocked" }), set({ status: "idle" })],
    draft: [set({ draft: "half a thought" }), set({ draft: "" })],
    gone: [() => loop.agent.exit(), set({ name: "ops", kind: "claude", status: "idle" })],
    down: [() => loop.herdr.close(), loop.reconnect],
    git: [() => loop.bot.write(".git/MERGE_HEAD", loop.bot.git("rev-parse", "HEAD")), () => rmSync(merging)],
  };
};

for (const causes of [
  ["dialog", "gone"],
  ["draft", "down", "git"],
]) {
  systemdTest(`an overdue loop is one alert with its cause, and one recovery: ${causes.join(", ")}`, async (tools) => {
    const loop = await startTimeline(tools, QUICK);
    for (const cause of causes) {
      const [block, clear] = obstaclesTo(loop)[cause];
      const before = loop.prompts.length;
      loop.agent.status = "working";
      await loop.cycle(1);
      loop.agent.status = "idle";
      await block();
      const [alert] = await loop.hears(`alert ${cause}`);
      expect(loop.prompts).toHaveLength(before);

      await clear();
      await loop.prompted(before + 1);
      await loop.cycle();
      expect(await loop.hears(`recovery ${cause}`)).toMatchObject([{ incident: alert.incident }]);
    }
    expect(await loop.hearsNoMore()).toMatch(/^ok/);
  });
}

systemdTest("trouble in an open cycle is told, once however its cause changes, and reminded of", async (tools) => {
  const loop = await startTimeline(tools, QUICK);
  const { dialog, gone } = obstaclesTo(loop);
  await loop.openCycle();
  await loop.hearsNoMore();
  dialog[0]();
  await loop.hears("alert dialog");
  gone[0]();
  expect(await loop.hearsNoMore()).toMatch(/^incident/);
  gone[1]();
  await loop.endCycle();
  await loop.hears("recovery dialog");

  loop.configure({ liveness: { remind_minutes: seconds(1.5) } });
  await loop.openCycle();
  gone[0]();
  const [alert] = await loop.hears("alert gone");
  expect(alert.text).toContain("a cycle is open");
  for (const _ of [1, 2]) expect(await loop.hears("reminder gone")).toMatchObject([{ incident: alert.incident }]);
  expect(loop.prompts).toEqual([]);
});

systemdTest("settings that are saved while the watchdog runs are seen by its next run, at once", async (tools) => {
  const loop = makeTimeline(tools, QUICK);
  const { bot } = loop;
  logCycle(bot, 1);
  // The watchdog calls this to arm its deadline, after it has read the settings.
  const breaks = `echo '{' >opsbot.json && git commit -qm Break opsbot.json`;
  const first = `case "$*" in *watchdog-deadline*) mkdir ${bot.scratch}/once 2>/dev/null && cd ${bot.scratch}/*co* && ${breaks} ;; esac`;
  writeFile(join(bot.scratch, "bin/systemd-run"), `#!/bin/sh\n${first}\nexec /usr/bin/systemd-run "$@"\n`, 0o755);
  bot.env.PATH = `${bot.scratch}/bin:${bot.env.PATH}`;
  await loop.install();
  expect((await loop.hears("alert settings-invalid"))[0].text).toContain("opsbot.json");
});

systemdTest("invalid settings, a parked item, a failing input and a failing push are each told", async (tools) => {
  const loop = await startTimeline(tools, QUICK);
  const { bot } = loop;
  // A save in the instant in which a run ends is left to the periodic timer.
  await loop.logs("watchdog", "ok");
  await until(
    "the watchdog has ended",
    async () => (await tools.host.property("opsbot-ops-watchdog.service", "ActiveState")) === "inactive",
  );
  loop.configure({ timezone: "Mars/Olympus" });
  // Nothing but the saving of the file tells the watchdog.
  bot.write("opsbot.json", bot.read("opsbot.json"));
  expect((await loop.hears("alert settings-invalid"))[0].text).toContain("timezone");
  await loop.run("nudge --now");
  await loop.prompted(1);
  loop.configure({ timezone: "UTC" });
  bot.write("opsbot.json", bot.read("opsbot.json"));
  await loop.hears("recovery settings-invalid");

  await loop.openCycle();
  for (const code of [10, 10, 0]) await loop.run("cycle begin", code);
  expect((await loop.hears("alert parked"))[0].text).toContain("item-1");
  await loop.run("items drop item-1");
  await loop.hears("recovery parked");

  loop.configure({ liveness: { failing_minutes: seconds(1) } });
  const remote = join(bot.scratch, "remote.git");
  bot.git("remote", "add", "origin", remote);
  bot.script("heartbeat.d/20-mail", "echo 'no such mailbox' >&2; exit 3");
  for (const _ of [1, 2]) {
    await loop.run("cycle begin", 20);
    await loop.endCycle();
  }
  const [input, push] = await loop.hears("alert input-failing", "alert push-failing");
  expect(input.text).toMatch(/20-mail[^]*no such mailbox/);
  expect(push.text).toContain("remote.git");

  bot.git("init", "-q", "--bare", remote);
  bot.script("heartbeat.d/20-mail", "true");
  await loop.openCycle();
  await loop.endCycle();
  await loop.hears("recovery input-failing", "recovery push-failing");
  expect(await loop.hearsNoMore()).toMatch(/^ok/);
});

systemdTest("a failing probe, a watcher in a restart loop and unapplied drift are each told", async (tools) => {
  const loop = makeTimeline(tools);
  const { bot } = loop;
  bot.script("monitor.d/disk@1h", "[ ! -e broken ] || { echo 'disk is full'; exit 1; }");
  bot.script("monitor.d/feed", "echo 'feed hung up'; exit 1");
  const { host } = tools;
  const [probe, watcher] = ["opsbot-ops-probe-disk.service", "opsbot-ops-monitor-feed.service"];
  loop.override(watcher, "[Service]\nRestartSec=1s\n");
  bot.write("broken", "");
  await bot.cli("infra install");

  await loop.logs("monitor-feed", "restart counter is at 3");
  loop.configure({ liveness: { failing_minutes: seconds(1) } });
  bot.script("monitor.d/pulled@1h", "true");
  for (const _ of [1, 2]) await host.systemctl("start", probe);
  const told = await loop.hears("alert probe-failing", "alert watcher-failing", "alert drift");
  expect(told.map(({ text }) => text)).toEqual(
    ["> disk is full", "> feed hung up", "probe-pulled"].map((words) => expect.stringContaining(words)),
  );

  rmSync(bot.path("broken"));
  await host.systemctl("start", probe);
  await loop.hears("recovery probe-failing");
  rmSync(bot.path("opsbot.d/monitor.d/feed"));
  await loop.install();
  await loop.hears("recovery drift", "recovery watcher-failing");
});

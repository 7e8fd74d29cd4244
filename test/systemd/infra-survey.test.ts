import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { callInfra, install, installFromCopy, STAY, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const survey = (host, bot) => callInfra(host, bot, "surveyUnits(bot)");

systemdTest("a probe is listed from its second failure, while it runs again, and until it succeeds", async (tools) => {
  const { host, makeBot } = tools;
  const bot = makeBot({}, { folder: `it's 100% $HOME & "co"` });
  const probe = "opsbot-ops-probe-disk.service";
  writeFile(join(host.home, ".config/opsbot/ops.env"), "TOKEN=s3cret-value\n", 0o600);
  bot.script("monitor.d/disk@1h", 'echo "refused $TOKEN"; while [ -e hold ]; do sleep 0.05; done; [ -e ok ] || exit 3');
  expect(await survey(host, bot)).toBeNull();
  await install(bot);
  await until("its first run has failed", async () => (await host.systemctl("is-failed", probe)) === "failed");
  expect(await survey(host, bot)).toEqual([]);

  await host.systemctl("start", probe);
  bot.write("hold", "");
  await host.systemctl("start", "--no-block", probe);
  const detail = expect.stringMatching(/^its last 2 runs failed \(exit 3\)\n> refused \[TOKEN\]/);
  expect(await survey(host, bot)).toMatchObject([{ key: "probe:disk", cause: "probe-failing", detail }]);

  bot.write("ok", "");
  fs.rmSync(bot.path("hold"));
  await host.systemctl("start", probe);
  expect(await survey(host, bot)).toEqual([]);
});

systemdTest("a watcher stays listed until it has stayed up, and drift is one trouble", async ({ host, makeBot }) => {
  const bot = makeBot();
  bot.script("monitor.d/tail", `[ -e crash ] && echo "no route" && exit 4\n${STAY}`);
  bot.script("monitor.d/old@1h", "true");
  await install(bot);
  writeFile(join(host.unitFolder, "opsbot-ops-nudge.timer.d/mine.conf"), "[Timer]\nAccuracySec=1s\n");
  expect(await survey(host, bot)).toEqual([]);

  bot.write("crash", "");
  await host.systemctl("restart", "opsbot-ops-monitor-tail.service");
  const watcher = { key: "watcher:tail", cause: "watcher-failing" };
  await until("it is listed with its words", async () => (await survey(host, bot))[0]?.detail.includes("> no route"));
  fs.rmSync(bot.path("crash"));
  await install(bot);
  expect(await survey(host, bot)).toMatchObject([watcher]);

  fs.rmSync(bot.path("opsbot.d/monitor.d/old@1h"));
  bot.script("monitor.d/bad@soon", "true");
  await host.systemctl("stop", "opsbot-ops-nudge.path");
  const detail = expect.stringMatching(/bad@soon.*nudge.path is failed: it is stopped.*old.timer is orphaned/s);
  expect(await survey(host, bot)).toMatchObject([watcher, { key: "drift", detail }]);

  bot.configure({ liveness: { failing_minutes: 0.1 } });
  await until("it has settled", async () => (await survey(host, bot)).length === 1);
  expect(await survey(host, { ...bot, env: { ...bot.env, XDG_RUNTIME_DIR: bot.scratch } })).toBeNull();
});

systemdTest("a survey finds each kind of change", async ({ host, makeBot }) => {
  const bot = makeBot();
  bot.script("monitor.d/tail", STAY);
  bot.script("monitor.d/disk@1h", "[ ! -e broken ]");
  await installFromCopy(host, bot);
  await host.systemctl("start", "opsbot-ops-watchdog.timer", "opsbot-ops-nudge.timer");
  // From here only the test surveys.
  writeFile(
    `${bot.scratch}/package/scripts/opsbot-core`,
    'case $3 in monitor) cd "$2" && exec "opsbot.d/monitor.d/$5" ;; esac\n',
  );
  const look = async () => (await survey(host, bot)).map(({ key }) => key);
  expect(await look()).toEqual([]);

  const systemctl = (verb, unit) => () => host.systemctl(verb, `opsbot-ops-${unit}`);
  const runProbe = systemctl("start", "probe-disk.service");
  const [watcher, unit] = [bot.path("opsbot.d/monitor.d/tail"), join(host.unitFolder, "opsbot-ops-nudge.service")];
  const edit = (path): [() => void, () => void] => {
    const text = fs.readFileSync(path);
    return [() => fs.appendFileSync(path, "# edited\n"), () => fs.writeFileSync(path, text)];
  };
  const faults: [string, () => unknown, () => unknown][] = [
    ["drift", systemctl("stop", "nudge.timer"), systemctl("start", "nudge.timer")],
    ["drift", systemctl("disable", "nudge.path"), systemctl("enable", "nudge.path")],
    ["drift", ...edit(watcher)],
    ["drift", ...edit(unit)],
    [
      "probe:disk",
      () => Promise.resolve(bot.write("broken", "")).then(runProbe).then(runProbe),
      () => Promise.resolve(fs.rmSync(bot.path("broken"))).then(runProbe),
    ],
  ];
  for (const [key, cause, undo] of faults) {
    await cause();
    expect(await look()).toEqual([key]);
    await undo();
  }
  expect(await look()).toEqual([]);
  await host.systemctl("kill", "--signal=KILL", "opsbot-ops-monitor-tail.service");
  await until("the watcher is listed", async () => (await look())[0] === "watcher:tail");
});

import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { installedBots } from "../../src/infra/installed/files.ts";
import { drift, install, interceptSystemctl, STAY, unitFiles, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const TAIL = "opsbot-ops-monitor-tail.service";
const record = (bot) => JSON.parse(bot.read(".git/opsbot/installation.json"));

systemdTest("a second install changes nothing, and a changed script restarts only its watcher", async (tools) => {
  const { host, makeBot } = tools;
  const bot = makeBot();
  bot.script("monitor.d/tail", STAY);
  bot.script("monitor.d/other", STAY);
  const both = await Promise.all([install(bot), install(bot)]);
  expect(both.map((changes) => Object.keys(changes).length).sort((a, b) => a - b)).toEqual([0, 9]);
  const snapshot = async () => ({
    runs: await host.systemctl("show", "-p", "InvocationID", TAIL, "opsbot-ops-nudge.timer"),
    written: fs.statSync(join(host.unitFolder, TAIL)).mtimeMs,
    record: record(bot),
  });
  const before = await snapshot();

  expect(await install(bot)).toEqual({});
  bot.script("monitor.d/other", `: changed\n${STAY}`);
  expect(await install(bot)).toEqual({ "opsbot-ops-monitor-other.service": "update, restart" });

  expect(await snapshot()).toEqual(before);
});

systemdTest("a failure half-way puts the previous units back", async ({ host, makeBot }) => {
  const bot = makeBot();
  const fail = join(bot.scratch, "fail");
  interceptSystemctl(bot, `[ "$3" = restart ] && rm ${fail} 2>/dev/null && echo "bus error" >&2 && exit 1`);
  bot.script("monitor.d/tail", STAY);
  bot.script("monitor.d/old@1h", "true");
  await install(bot);
  const before = { files: unitFiles(host), record: record(bot) };

  fs.rmSync(bot.path("opsbot.d/monitor.d/old@1h"));
  bot.script("monitor.d/tail", `: changed\n${STAY}`);
  bot.script("monitor.d/disk@1h", "true");
  bot.configure({ liveness: { interval_minutes: 3 } });
  writeFile(fail, "");
  const stderr = expect.stringMatching(/bus error.*back as they were/s);
  expect(await bot.cli("infra install")).toMatchObject({ code: 1, stderr });

  expect({ files: unitFiles(host), record: record(bot) }).toEqual(before);
  expect(await host.systemctl("is-active", TAIL, "opsbot-ops-probe-old.timer")).toBe("active\nactive");
  expect(await host.property("opsbot-ops-nudge.timer", "TimersMonotonic")).toContain("OnUnitActiveUSec=10min");
});

systemdTest("a unit that breaks a watcher is reverted, but a broken script is only reported", async (tools) => {
  const { host, makeBot } = tools;
  const bot = makeBot();
  bot.script("monitor.d/tail", `[ -z "$HERDR_SESSION" ] && ${STAY}`);
  await install(bot);

  const reverted = await bot.cli("infra install", { env: { HERDR_SESSION: "other" } });
  expect(reverted).toMatchObject({ code: 1, stderr: expect.stringContaining(`${TAIL} worked before`) });
  expect(await drift(bot)).toEqual({});

  bot.script("monitor.d/bad", "exit 3");
  const reported = await bot.cli("infra install");
  expect(reported).toMatchObject({ code: 1, stderr: expect.stringMatching(/monitor-bad.service did not start/) });
  expect(await host.systemctl("is-enabled", "opsbot-ops-monitor-bad.service")).toBe("enabled");
});

for (const verb of ["stop", "daemon-reload", "restart"]) {
  systemdTest(`the next install finishes one that was killed at ${verb}`, async ({ host, makeBot }) => {
    const bot = makeBot();
    const die = join(bot.scratch, "die");
    interceptSystemctl(bot, `[ "$3" = ${verb} ] && rm ${die} 2>/dev/null && kill -9 $PPID && exit`);
    bot.script("monitor.d/tail", STAY);
    bot.script("monitor.d/old@1h", "true");
    await install(bot);

    bot.script("monitor.d/tail", `touch second\n${STAY}`);
    fs.rmSync(bot.path("opsbot.d/monitor.d/old@1h"));
    writeFile(die, "");
    expect(await bot.cli("infra install")).toMatchObject({ signal: "SIGKILL" });
    expect(await drift(bot)).toMatchObject({ [TAIL]: "stale" });

    await install(bot);
    await until("the new script runs", () => bot.exists("second"));
    expect(await drift(bot)).toEqual({});
    expect(await host.systemctl("list-units", "--all", "--no-legend", "*probe-old*")).toBe("");
  });
}

systemdTest("the number of systemctl calls does not grow with the monitors", async ({ host, makeBot }) => {
  const callsWith = async (name, probes) => {
    const bot = makeBot({ name });
    interceptSystemctl(bot, `echo "$3" >>${bot.path("calls")}`);
    for (let index = 0; index < probes; index++) bot.script(`monitor.d/p${index}@1h`, "true");
    await install(bot);
    expect(await drift(bot)).toEqual({});
    // Whether uninstall finds a deadline to stop must not depend on how fast the first runs were.
    await until("a deadline is armed", async () =>
      (await host.systemctl("list-timers", "--no-legend")).includes(`${name}-watchdog-deadline`),
    );
    await bot.cli("infra uninstall");
    return bot.read("calls");
  };
  expect(await callsWith("many", 12)).toBe(await callsWith("few", 1));
});

systemdTest("unmarked units of this checkout are taken over, and anyone else's are refused", async (tools) => {
  const { host, makeBot } = tools;
  const [bot, rival] = [makeBot(), makeBot()];
  const unit = (name, text) => writeFile(join(host.unitFolder, `opsbot-ops-${name}`), text);
  unit("watchdog.service", `[Service]\nType=oneshot\nWorkingDirectory=${bot.root}\nExecStart=/bin/true\n`);
  unit("watchdog.timer", "[Timer]\nOnCalendar=daily\n[Install]\nWantedBy=default.target\n");
  await host.systemctl("enable", "--now", "opsbot-ops-watchdog.timer");
  const refusal = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

  expect(await rival.cli("infra install")).toMatchObject(refusal("was not written for this checkout"));
  expect(await install(bot)).toMatchObject({ "opsbot-ops-watchdog.timer": "take over, enable, restart" });
  const files = unitFiles(host);
  expect(Object.keys(files)).not.toContain("default.target.wants/opsbot-ops-watchdog.timer");

  expect(await rival.cli("infra install")).toMatchObject(refusal(`belong to the checkout ${bot.root}`));
  expect(await rival.cli("infra uninstall")).toMatchObject({ code: 0, stdout: "No units are installed.\n" });
  expect(unitFiles(host)).toEqual(files);

  fs.renameSync(bot.root, `${bot.root}-moved`);
  // As a job does that is running during the move.
  fs.mkdirSync(bot.path(".git/opsbot"), { recursive: true });
  await install(bot, { cwd: `${bot.root}-moved` });
  expect(installedBots(host.unitFolder)).toMatchObject([{ name: "ops", root: `${bot.root}-moved` }]);
});

systemdTest("uninstall needs no settings, and ops never touches ops-eu", async ({ host, makeBot }) => {
  const [ops, eu] = [makeBot({ name: "before" }), makeBot({ name: "ops-eu" })];
  await install(eu);
  writeFile(join(host.unitFolder, "opsbot-ops-backup.service"), `[Service]\nExecStart=/bin/ls ${ops.root}\n`);
  const others = unitFiles(host);
  await install(ops);
  ops.configure({ name: "ops" });
  ops.script("monitor.d/tail", STAY);
  expect(await install(ops)).toMatchObject({ "opsbot-before-nudge.timer": "remove" });
  expect(installedBots(host.unitFolder).map((bot) => bot.name)).toEqual(["ops", "ops-eu"]);

  ops.write("opsbot.json", "{ broken");
  ops.git("commit", "-qm", "Break the settings", "opsbot.json");
  fs.rmSync(join(host.unitFolder, TAIL));
  expect(await ops.cli("infra status")).toMatchObject({ code: 2 });
  expect(await ops.cli("infra uninstall")).toMatchObject({ code: 0, stderr: "" });

  expect(unitFiles(host)).toEqual(others);
  expect(record(ops)).toBeNull();
  const loaded = await host.systemctl("list-units", "--all", "--plain", "--no-legend", "opsbot-*");
  expect(loaded.match(/^opsbot-(?!ops-eu-)\S+/gm)).toBeNull();
  expect(await drift(eu)).toEqual({});
});

systemdTest("install finds the manager after su, and prints the fix for linger", async ({ host, makeBot }) => {
  const bot = makeBot();
  await install(bot, { env: { XDG_RUNTIME_DIR: undefined, XDG_CONFIG_HOME: join(bot.scratch, "config") } });
  const afterSu = { XDG_RUNTIME_DIR: "/run/user/54321", DBUS_SESSION_BUS_ADDRESS: "unix:path=/run/user/54321/bus" };
  expect(await drift(bot, { env: afterSu })).toEqual({});

  await host.run("rm", ["/var/lib/systemd/linger/root"]);
  const stderr = expect.stringContaining("sudo loginctl enable-linger root");
  expect(await bot.cli("infra install")).toMatchObject({ code: 0, stderr });

  await host.run("mv", ["/run/user/0", "/run/user/away"]);
  expect(await bot.cli("infra install")).toMatchObject({ code: 2, stderr });
});

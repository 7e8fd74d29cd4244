import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { callInfra, drift, install, interceptSystemctl, standInPackage, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const folder = `it's 100% %h $HOME \${PATH} & "co" \\ é`;
const HOUR = 3_600_000;
const transients = async (host) => (await host.run("ls", ["/run/user/0/systemd/transient"])).stdout.match(/\S+/g) ?? [];

/** A bot whose jobs only note when they ran, and which only flags start. */
async function notingBot({ host, makeBot }, settings = {}) {
  const bot = makeBot(settings, { folder });
  await standInPackage(
    host,
    bot,
    'date +%s%3N >>"$2/$3.runs"; printf "%s\\n" "$@" >"$2/$3.args"; [ "$3" != wait ] || exec sleep 1000',
  );
  const runs = (job) => bot.read(`${job}.runs`).split("\n").filter(Boolean).map(Number);
  return { bot, runs };
}

systemdTest("flags start the jobs from any root, through a burst, and install revives their units", async (tools) => {
  const { host } = tools;
  const { bot, runs } = await notingBot(tools);
  const ranSince = (job, time) => until(`the ${job} has run`, () => runs(job).some((at) => at >= time));

  let last = 0;
  for (let count = 0; count < 1000; count++) {
    last = Date.now();
    fs.writeFileSync(bot.path(".git/opsbot/nudge.flag"), "");
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  await ranSince("nudge", last);
  expect(await host.systemctl("is-active", "opsbot-ops-nudge.path")).toBe("active");

  last = Date.now();
  bot.configure({ gate_word: "SHIP" });
  await ranSince("watchdog", last);

  const limit = join(host.unitFolder, "opsbot-ops-nudge.service.d/limit.conf");
  writeFile(limit, "[Unit]\nStartLimitIntervalSec=1h\nStartLimitBurst=1\n");
  await host.systemctl("daemon-reload");
  await until("the path unit has failed", async () => {
    fs.writeFileSync(bot.path(".git/opsbot/nudge.flag"), "");
    return (await host.systemctl("is-failed", "opsbot-ops-nudge.path")) === "failed";
  });
  fs.rmSync(limit);
  expect(await drift(bot)).toMatchObject({ "opsbot-ops-nudge.path": "failed" });
  await install(bot);
  expect(await drift(bot)).toEqual({});
  expect(bot.exists(".git/opsbot/host.json")).toBe(true);
});

systemdTest(
  "a deadline replaces the last, costs nothing twice, and fires after a reload or when past",
  async (tools) => {
    const { host } = tools;
    const { bot, runs } = await notingBot(tools);
    const far = Date.now() + HOUR;
    const arm = (job, at) => callInfra(host, bot, `armDeadline(bot, "${job}", ${at})`);
    expect([await arm("watchdog", far), await arm("nudge", far)]).toEqual([null, null]);
    const armed = await transients(host);
    expect(armed).toHaveLength(4);

    interceptSystemctl(bot, `echo >>${bot.scratch}/calls`);
    for (const later of [0, 30_000]) await arm("nudge", far + later);
    expect([await transients(host), fs.existsSync(`${bot.scratch}/calls`)]).toEqual([armed, false]);
    for (const moved of [far - 1, far + HOUR]) {
      const before = await transients(host);
      await arm("nudge", moved);
      await until("it is replaced", async () => (await transients(host)).length === 4);
      expect(await transients(host)).not.toEqual(before);
    }

    const at = await callInfra(host, bot, '((at) => armDeadline(bot, "nudge", at) ?? at)(Date.now() + 2500)');
    const before = runs("nudge").filter((time) => time < at - 2500).length;
    await host.systemctl("daemon-reload");
    await until("the nudge has run", () => runs("nudge").length > before);
    expect(runs("nudge")[before]).toBeGreaterThanOrEqual(at);
    await until("only the watchdog's is left", async () => (await transients(host)).length === 2);

    const watched = runs("watchdog").length;
    await arm("watchdog", Date.now() - HOUR);
    await until("the watchdog has run", () => runs("watchdog").length > watched);
    await until("none is left", async () => (await transients(host)).length === 0);

    await arm("nudge", far);
    await host.reboot();
    await arm("nudge", far);
    expect(await transients(host)).toHaveLength(2);
    expect(await arm("nudge", "Infinity")).toEqual(expect.any(String));
    await arm("nudge", undefined);
    await until("it is dropped", async () => (await transients(host)).length === 0);
  },
);

systemdTest("a transient gets its words as they are and a limit, and uninstall stops only its own", async (tools) => {
  const { host } = tools;
  const [{ bot: ops }, { bot: eu }] = [await notingBot(tools), await notingBot(tools, { name: "ops-eu" })];
  const words = ["wait", "$HOME", `\${PATH} 100% %h $$`, ";", `"\\`];
  const start = (bot, purpose, limit) =>
    callInfra(host, bot, `startTransient(bot, "${purpose}", ${JSON.stringify(words)}, ${limit})`);

  expect(await start(ops, "brief", 100)).toBeNull();
  await until("its time is up", async () => (await transients(host)).length === 0);
  await start(eu, "wait", HOUR);
  await callInfra(host, eu, `armDeadline(bot, "nudge", Date.now() + ${HOUR})`);
  const others = await transients(host);
  expect(others).toHaveLength(3);
  await until("it has its words", () => eu.read("wait.args") === `${["-C", eu.root, ...words].join("\n")}\n`);

  await start(ops, "eu-wait", HOUR);
  await callInfra(host, ops, `armDeadline(bot, "nudge", Date.now() + ${HOUR})`);
  const late = `#!/bin/sh\n: >${ops.scratch}/in-flight\nuntil [ -e ${ops.scratch}/go ]; do sleep 0.05; done\nexec /usr/bin/systemd-run "$@"\n`;
  writeFile(join(ops.scratch, "slow/systemd-run"), late, 0o755);
  const slow = { ...ops, env: { ...ops.env, PATH: `${ops.scratch}/slow:${ops.env.PATH}` } };
  const inFlight = callInfra(host, slow, `armDeadline(bot, "watchdog", Date.now() + ${HOUR})`);
  await until("a run is arming", () => fs.existsSync(`${ops.scratch}/in-flight`));

  expect(await ops.cli("infra uninstall")).toMatchObject({ code: 0, stderr: "" });
  expect(await transients(host)).toEqual(others);
  writeFile(`${ops.scratch}/go`, "");
  expect(await inFlight).toContain("not installed");
  expect(await transients(host)).toEqual(others);
});

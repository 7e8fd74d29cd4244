import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parseSecrets } from "../../src/system/secrets.ts";
import { callInfra, installFromCopy, STAY, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const [WATCHDOG, ALARM] = ["opsbot-ops-watchdog.service", "opsbot-ops-watchdog-failed.service"];
const NOTE = 'echo "$OPSBOT_INCIDENT" >>"told-$(basename "$0")"';
const SECRETS = [
  "PLAIN=a#b c  # note",
  "  export SINGLE = 'it $(touch ran) \\n \"q\"' # note",
  'DOUBLE="a\\"b\\\\c\\$d\\n `touch ran` é"',
  "# OFF=1",
  "LINES='one\r\ntwo\r\n'",
  "EMPTY= # none",
  "HASH=#1",
  "QUOTED=keeps starting",
  'BAD="x" y',
  "not an assignment",
  "script=/bin/false",
  "BARE=$(touch ran); \\c %s",
].join("\r\n");

/** Installs from a copy, with a `sleep` in the alarm that runs `instead`. Its scripts get the real one. */
function installWithSleep(host, bot, instead = "true") {
  const sleep = `#!/bin/sh\n[ "\${OPSBOT_SCRIPT-unset}" = "" ] || PATH=/usr/bin:/bin exec sleep "$@"\n${instead}\n`;
  writeFile(join(bot.scratch, "bin/sleep"), sleep, 0o755);
  return installFromCopy(host, bot, { PATH: `${bot.scratch}/bin:${bot.env.PATH}` });
}

/** Runs the watchdog, and waits for the alarm if that starts. */
async function runWatchdog(host) {
  await host.systemctl("start", WATCHDOG);
  await until("all is quiet", async () => (await host.systemctl("list-jobs", "--no-legend")) === "");
}

systemdTest("with the package gone, escalate.d is told once, with the secrets as Node reads them", async (tools) => {
  const { host, makeBot } = tools;
  const settings = { mark: `100% $x "\\n"`, timezone: "Asia/Tokyo" };
  const bot = makeBot(settings, { folder: `it's 100% $HOME & "co" [a]` });
  const copy = await installWithSleep(host, bot);
  writeFile(join(host.home, ".config/opsbot/ops.env"), `\uFEFF${SECRETS}\r\nOPSBOT_EVENT=mine`, 0o600);
  bot.script("escalate.d/10-hangs", "until [ -e go ]; do sleep 0.05; done; exit 1");
  bot.script("escalate.d/20 chat", `cat >message; env -0 >environment; ${NOTE}`);
  for (const name of [".hidden", "a~", "a.orig", "a.bak", "a.swp", "folder/a"]) bot.script(`escalate.d/${name}`, NOTE);
  fs.rmSync(copy, { recursive: true });

  await host.systemctl("start", WATCHDOG);
  const id = (await until("it is recorded, though a script hangs", () => bot.read(".git/opsbot/watchdog-down"))).trim();
  bot.write("go", "");
  await runWatchdog(host);
  await runWatchdog(host);

  expect(fs.readdirSync(bot.root).filter((name) => /^(told|ran)/.test(name))).toEqual(["told-20 chat"]);
  expect(bot.read("told-20 chat")).toBe(`${id}\n`);
  expect(bot.read("message")).toMatch(
    /^100% \$x "\\n" ops on .+: the watchdog cannot run\nSince: .{16} Asia\/Tokyo \(\d+ s\)\nCause: it ended with exit .*\nTried: systemd \[QUOTED] it.+\nNext: .+\n$/,
  );
  const pairs = [...bot.read("environment").matchAll(/(\w+)=([^\0]*)\0/g)];
  const environment = Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
  expect(environment).toMatchObject({
    ...parseSecrets(SECRETS).values,
    OPSBOT_ROOT: bot.root,
    OPSBOT_CORE: `${copy}/scripts/opsbot-core`,
    OPSBOT_HOOK: "escalate",
    OPSBOT_SCRIPT: "20 chat",
    OPSBOT_EVENT: "alert",
    OPSBOT_CAUSE: "watchdog-failed",
  });
  expect([environment.BAD, environment.OFF]).toEqual([undefined, undefined]);
  const since = Number(id.split("-").at(-1)) * 1000;
  expect(await callInfra(host, bot, "readWatchdogDown(bot)")).toEqual({ id, since });
});

systemdTest(
  "a crash is retried under one id until told, waits out a pause, and needs no state folder",
  async (tools) => {
    const { host, makeBot } = tools;
    const bot = makeBot({ scripts: { timeout_seconds: 8 } });
    const copy = await installWithSleep(host, bot);
    bot.script("escalate.d/chat", `${NOTE}; [ -e up ] || ${STAY}`);
    bot.script("escalate.d/refuses", `${NOTE}; exit 78`);
    writeFile(`${copy}/dist/lib/main.cjs`, 'require("./lost-chunk.cjs")');
    const pause = (until) => bot.write(".git/opsbot/pause.json", JSON.stringify({ since: 1, until, reason: "" }));

    for (const until of [null, Date.now() + 3_600_000]) {
      pause(until);
      await runWatchdog(host);
    }
    expect(bot.read("told-chat")).toBe("");
    pause(2);
    await runWatchdog(host);
    expect(await callInfra(host, bot, "readWatchdogDown(bot)")).toBeNull();

    bot.write("up", "");
    fs.symlinkSync("/dev/null/nowhere", bot.path(".git/opsbot/watchdog-down"));
    await runWatchdog(host);
    await runWatchdog(host);
    const { id } = await callInfra(host, bot, "readWatchdogDown(bot)");
    expect([bot.read("told-chat"), bot.read("told-refuses")]).toEqual([`${id}\n${id}\n`, `${id}\n${id}\n`]);
    expect(await callInfra(host, bot, "clearWatchdogDown(bot) ?? readWatchdogDown(bot)")).toBeNull();
  },
);

systemdTest("a package that comes back raises no alarm, and a folder that is gone does", async ({ host, makeBot }) => {
  const bot = makeBot();
  const [away, told] = [join(bot.scratch, "away"), join(bot.scratch, "told")];
  bot.script("escalate.d/chat", `text=$(cat); (sleep 1; echo "$text" >>${told}) &`);
  const copy = await installWithSleep(host, bot, `[ "$1" != 4 ] || mv ${away} ${bot.scratch}/package/dist`);
  await runWatchdog(host);

  fs.renameSync(`${copy}/dist`, away);
  await runWatchdog(host);
  expect([fs.existsSync(away), await host.property(WATCHDOG, "Result")]).toEqual([false, "success"]);

  fs.renameSync(bot.root, join(bot.scratch, "moved"));
  await runWatchdog(host);
  const text = await until("the script's background child has sent", () => fs.readFileSync(told, "utf8"));
  expect(text.match(/^Cause: .*/gm)).toEqual([`Cause: its folder ${bot.root} is gone`]);
});

systemdTest("a watchdog that is stopped in mid-run raises no alarm", async ({ host, makeBot }) => {
  const bot = makeBot();
  const slowGit = `#!/bin/sh\n[ -n "$INVOCATION_ID" ] && rm ${bot.scratch}/hang 2>/dev/null && exec sleep 1000\nexec /usr/bin/git "$@"\n`;
  writeFile(join(bot.scratch, "bin/git"), slowGit, 0o755);
  await installFromCopy(host, bot, { PATH: `${bot.scratch}/bin:${bot.env.PATH}` });
  bot.script("escalate.d/chat", NOTE);
  const hang = async () => {
    // Only a HEAD that has moved makes the watchdog ask git.
    bot.git("commit", "-q", "--allow-empty", "-m", "Move");
    writeFile(`${bot.scratch}/hang`, "");
    await host.systemctl("start", "--no-block", WATCHDOG);
    await until("it is in mid-run", () => !fs.existsSync(`${bot.scratch}/hang`));
  };

  await hang();
  await host.systemctl("stop", WATCHDOG);
  expect(await host.property(WATCHDOG, "Result")).toBe("success");
  await hang();
  expect(await bot.cli("infra uninstall")).toMatchObject({ code: 0 });

  expect([await host.journal(ALARM), bot.read("told-chat")]).toEqual(["", ""]);
});

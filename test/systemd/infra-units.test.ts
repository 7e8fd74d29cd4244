import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { environmentAssignment, execArgument } from "../../src/infra/plan/escape.ts";
import { launcher, packageRoot } from "../support/bot.ts";
import { drift, install, STAY, unitFiles, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const TAIL = "opsbot-ops-monitor-tail.service";
const lines = (bot, name) => bot.read(name).split("\n").filter(Boolean);

systemdTest("units run from any root and any package path, with secrets that they do not hold", async (tools) => {
  const { host, makeBot } = tools;
  const bot = makeBot({}, { folder: `it's 100% $HOME & "co"` });
  const copy = join(bot.scratch, `a=b \${PATH} %h 'é' "\\`);
  for (const name of ["scripts", "dist"]) fs.cpSync(join(packageRoot, name), join(copy, name), { recursive: true });
  const core = join(copy, "scripts/opsbot-core");
  writeFile(join(host.home, ".config/opsbot/ops.env"), "TOKEN='s3cret $value'\n", 0o600);
  writeFile(join(bot.root, "tools/greet"), "#!/bin/sh\necho hello\n", 0o755);
  bot.script("monitor.d/note@1s", 'printf "%s\\n" "$PWD|$OPSBOT_ROOT|$OPSBOT_CORE|$TOKEN|$(greet)" >>seen');
  bot.script("monitor.d/tail", STAY);
  const env = { PATH: `${bot.root}/tools:${bot.env.PATH}` };

  expect(await host.run(core, ["infra", "install"], { cwd: bot.root, env })).toMatchObject({ code: 0 });
  await until("the probe has run twice", () => lines(bot, "seen").length >= 2);
  expect(lines(bot, "seen")[0]).toBe(`${bot.root}|${bot.root}|${core}|s3cret $value|hello`);
  const watchdog = await host.run("systemctl", ["--user", "start", "opsbot-ops-watchdog.service"]);
  expect(watchdog).toMatchObject({ code: 0 });
  expect(await host.run(core, ["infra", "status"], { cwd: bot.root })).toMatchObject({ code: 0 });

  const files = unitFiles(host);
  expect(JSON.stringify(files)).not.toContain("s3cret");
  const units = Object.keys(files).filter((name) => !name.includes("/"));
  // verify runs a manager of its own, which would take over the real one's sockets.
  const aside = { XDG_RUNTIME_DIR: bot.scratch };
  const verified = await host.run("systemd-analyze", ["--user", "verify", ...units], { env: aside });
  expect(verified).toMatchObject({ code: 0, stdout: "", stderr: "" });

  fs.rmSync(copy, { recursive: true });
  expect((await bot.cli("infra status")).stdout).toMatch(/failed +opsbot-ops-watchdog.service +its program .* is gone/);
});

systemdTest("a watcher is the script alone, and comes back when it is killed", async ({ host, makeBot }) => {
  const bot = makeBot();
  bot.script("monitor.d/tail", `echo $$ >>starts\n${STAY}`);
  await install(bot);
  const cgroup = await host.property(TAIL, "ControlGroup");
  await until("it has started", () => bot.read("starts"));
  expect((await host.run("cat", [`/sys/fs/cgroup${cgroup}/cgroup.procs`])).stdout).toBe(bot.read("starts"));

  await host.systemctl("kill", "--signal=KILL", TAIL);

  await until("it has started again", () => lines(bot, "starts").length === 2);
  expect(await drift(bot)).toEqual({});
});

systemdTest("units survive a reboot and the replacement of their Node", async ({ host, makeBot }) => {
  const bot = makeBot({ liveness: { interval_minutes: 60 } });
  const nvm = (version) => join(host.home, ".nvm/versions/node", version);
  fs.mkdirSync(join(nvm("old"), "bin"), { recursive: true });
  fs.copyFileSync(process.execPath, join(nvm("old"), "bin/node"), fs.constants.COPYFILE_FICLONE);
  bot.script("monitor.d/which@1s", "node -p process.execPath >>nodes");
  bot.script("monitor.d/tail", `echo >>starts\n${STAY}`);
  await install(bot, { env: { PATH: `${nvm("old")}/bin:/usr/bin:/bin` } });
  await until("the probe has run", () => bot.read("nodes").includes(nvm("old")));

  await host.reboot(() => fs.renameSync(nvm("old"), nvm("new")));
  for (const node of ["/usr/bin/node", "/usr/local/bin/node"].filter(fs.existsSync)) {
    await host.run("mount", ["--bind", "/dev/null", node]);
  }

  await until("the probe runs on the new Node", () => bot.read("nodes").includes(nvm("new")));
  await until("the watcher has started again", () => bot.read("starts").length > 1);
  await until("the watchdog has run", async () => (await host.journal("opsbot-ops-watchdog")).includes("Finished"));
  await until("all are current", async () => (await bot.cli("infra status", { env: { PATH: "/usr/bin" } })).code === 0);

  fs.rmSync(nvm("new"), { recursive: true });
  const stderr = expect.stringContaining("no Node 20.19 or later");
  expect(await host.run(launcher, [], { env: { PATH: "/usr/bin" } })).toMatchObject({ code: 2, stderr });
});

systemdTest("any text comes back unchanged from an argument and from the environment", async ({ host }) => {
  const awkward = fc.constantFrom(
    ...Array.from("\\\"'%$;#= \t\n\r\x01\x7f\x85{}@-é😀"),
    "%h",
    "$HOME",
    `$\{HOME}`,
    "\\n",
    "a",
  );
  const text = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: "grapheme" }));
  const out = join(host.home, "out");
  writeFile(join(host.home, "dump"), `printf '%s\\0' "$@" >${out}.args; cat /proc/$$/environ >${out}.env\n`);

  const roundTrip = async (texts: string[]) => {
    const unit = [
      "[Service]\nType=oneshot",
      `ExecStart=/bin/sh ${host.home}/dump ${texts.map(execArgument).join(" ")}`,
      ...texts.map((value, index) => `Environment=${environmentAssignment(`V${index}`, value)}`),
    ];
    writeFile(join(host.unitFolder, "echo.service"), `[Unit]\nStartLimitIntervalSec=0\n${unit.join("\n")}\n`);
    await host.systemctl("daemon-reload");
    expect(await host.run("systemctl", ["--user", "start", "echo.service"])).toMatchObject({ code: 0 });
    const read = (suffix) => fs.readFileSync(`${out}.${suffix}`, "utf8").split("\0").slice(0, -1);
    expect(read("args")).toEqual(texts);
    expect(read("env")).toEqual(expect.arrayContaining(texts.map((value, index) => `V${index}=${value}`)));
  };
  await fc.assert(fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 200, size: "max" }), roundTrip), {
    seed: 1,
    numRuns: 10,
    examples: [[["", ";", "$", "\\", "%", "$$", "a\\"]]],
  });
});

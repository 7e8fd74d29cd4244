import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { callInfra, stopTimers, unitFiles, writeFile } from "../support/infra.ts";
import { copyPackage } from "../support/package-copy.ts";
import { systemdTest } from "../support/systemd.ts";
import { addTmuxAgent } from "../support/tmux.ts";

const RUNTIME = { adapter: "tmux", restart: { kind: "claude", args: [] }, allow_loop: true };

systemdTest("a bot outlasts its Node version and its name, and then uninstalls", async ({ host, makeBot }) => {
  const bot = makeBot({ runtime: RUNTIME });
  const { PATH } = bot.env;
  const agent = addTmuxAgent(bot, { host });
  const node = (version) => join(host.home, ".nvm/versions/node", version);
  const cli = (version, words) =>
    host.run(`${node(version)}/lib/node_modules/opsbot-core/scripts/opsbot-core`, words.split(" "), {
      cwd: bot.root,
      env: { PATH: `${node(version)}/bin:${PATH}` },
    });
  copyPackage(`${node("v20.19.0")}/lib/node_modules/opsbot-core`);
  fs.symlinkSync(join(bot.scratch, "agent"), `${node("v20.19.0")}/bin`);
  writeFile(join(host.home, ".config/opsbot/ops.env"), "TOKEN=first-name\n", 0o600);
  bot.script("escalate.d/file", 'cat >/dev/null; echo "$TOKEN" >"$HOME/token"');
  bot.write(".claude/settings.json", '{\n  "model": "mine"\n}\n');
  for (const words of ["pause", "hook install", "monitor add tests"]) await cli("v20.19.0", words);
  fs.rmSync(bot.path("opsbot.d/monitor.d"), { recursive: true });
  expect(await cli("v20.19.0", "infra install")).toMatchObject({ code: 0 });
  await stopTimers(host, bot);

  fs.renameSync(node("v20.19.0"), node("v22.11.0"));
  await host.systemctl("start", "opsbot-ops-watchdog.service");
  expect(await host.property("opsbot-ops-watchdog.service", "Result")).toBe("success");
  // This shell has no client on its PATH, so the start goes by the recorded one.
  expect(await bot.cli("start", { env: { PATH } })).toMatchObject({ code: 0 });

  bot.configure({ name: "night", runtime: { agent: "night" } });
  expect((await cli("v22.11.0", "doctor")).stdout).toMatch(/idle/);
  await cli("v22.11.0", "escalate Hello");
  expect(fs.readFileSync(join(host.home, "token"), "utf8")).toBe("first-name\n");
  fs.rmSync(bot.path(".claude/skills"), { recursive: true });
  expect(await cli("v22.11.0", "upgrade")).toMatchObject({ code: 0, stdout: expect.stringMatching(/update .*skill/) });
  expect(Object.keys(unitFiles(host)).filter((name) => !name.includes("opsbot-night-"))).toEqual([]);
  await cli("v22.11.0", "start");
  expect(agent.launches()).toHaveLength(1);

  const before = [unitFiles(host), bot.read(".claude/settings.json")];
  expect((await cli("v22.11.0", "uninstall --dry-run")).stdout).toContain("Would stop the agent.");
  expect([unitFiles(host), bot.read(".claude/settings.json")]).toEqual(before);
  const removed = await cli("v22.11.0", "uninstall");
  expect(removed).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Stopped the agent.*night\.env +its secrets/s),
  });
  expect(await agent.tmux("list-sessions")).toBe("");
  expect(unitFiles(host)).toEqual({});
  expect(bot.read(".claude/settings.json")).not.toContain("opsbot");
  expect(bot.read(".claude/settings.json")).toContain('"model": "mine"');
});

systemdTest("a lost client is a trouble, and an older version's services are none", async ({ host, makeBot }) => {
  const bot = makeBot({ runtime: RUNTIME });
  addTmuxAgent(bot, { host });
  await bot.cli("pause");
  await bot.cli("infra install");
  const causes = async () => (await callInfra(host, bot, "surveyUnits(bot)")).map(({ cause }) => cause);
  fs.appendFileSync(join(host.unitFolder, "opsbot-ops-watchdog-failed.service"), "# As it was once written.\n");
  expect(await causes()).toEqual(["drift"]);

  const record = JSON.parse(bot.read(".git/opsbot/installation.json"));
  bot.write(".git/opsbot/installation.json", JSON.stringify({ ...record, version: undefined }));
  expect(await causes()).toEqual([]);

  const PATH = record.environment.PATH.split(":").filter((folder) => !fs.existsSync(join(folder, "claude")));
  bot.write(
    ".git/opsbot/installation.json",
    JSON.stringify({ ...record, version: undefined, environment: { PATH: PATH.join(":") } }),
  );
  expect(await causes()).toEqual(["program-missing"]);
  expect((await bot.cli("doctor")).stdout).toMatch(/^no +paths +a restart would fail.*claude/m);
});

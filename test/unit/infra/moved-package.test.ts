import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { followVersions } from "../../../src/system/launcher/versioned-paths.ts";
import { launcher, makeBot, run, scratchFolder } from "../../support/bot.ts";
import { copyPackage } from "../../support/package-copy.ts";

const gateHook = (bot) => JSON.parse(bot.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0].command;
const programInSkill = (bot) => /^(.*) cycle begin$/m.exec(bot.read(".claude/skills/opsbot-loop/SKILL.md"))?.[1];
const shell = (bot, line) => run("/bin/sh", ["-c", line], { cwd: bot.root, env: bot.env, input: "{}" });

function link(target, path) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.rmSync(path, { force: true });
  fs.symlinkSync(target, path);
}

/** The agent's first command works as the skill gives it, and the rules allow it and the hint that it prints. */
async function expectAllowedCycle(bot) {
  const rules = JSON.parse(bot.read(".claude/settings.json")).permissions.allow;
  const begin = `${programInSkill(bot)} cycle begin`;
  const { code, stdout } = await shell(bot, begin);
  expect(code).toBe(10);
  for (const command of [begin, /When done: (.*)/.exec(stdout)?.[1] ?? ""]) {
    expect(rules).toContain(`Bash(${command.replace(/ cycle .*/, " cycle *")})`);
  }
}

function botWithItem() {
  const bot = makeBot({ runtime: { allow_loop: true } });
  bot.script("heartbeat.d/news", `echo '{"key":"one","text":"Hello"}'`);
  return bot;
}

test("hooks, skill and rules outlast the Node version that held the package, and fail softly without any", async () => {
  const bot = botWithItem();
  const node = (version) => join(bot.env.HOME, "it's $nvm/versions/node", version);
  const installed = copyPackage(`${node("v20.19.0")}/lib/node_modules/opsbot-core`);
  await run(installed, ["-C", bot.root, "hook", "install"], { env: bot.env });
  fs.renameSync(node("v20.19.0"), node("v22.11.0"));

  await expectAllowedCycle(bot);
  expect(await shell(bot, `${programInSkill(bot)} hook status`)).toMatchObject({ code: 0 });

  fs.rmSync(node("v22.11.0"), { recursive: true });
  expect(await shell(bot, gateHook(bot))).toMatchObject({ code: 0, stderr: "" });
  const gone = { code: 127, stderr: expect.stringContaining("Install opsbot-core again") };
  expect(await shell(bot, `${programInSkill(bot)} status`)).toMatchObject(gone);

  link(launcher, join(bot.scratch, "bin/opsbot-core"));
  bot.env.PATH += `:${bot.scratch}/bin`;
  expect(await shell(bot, `${programInSkill(bot)} --version`)).toMatchObject({ code: 0 });
});

test("they outlast a version in pnpm's store", async () => {
  const bot = botWithItem();
  const store = (version) => join(bot.scratch, `global/5/.pnpm/opsbot-core@${version}`);
  const current = join(bot.scratch, "global/5/node_modules/opsbot-core");
  const installed = copyPackage(`${store("file+..+first.tgz")}/node_modules/opsbot-core`);
  link(`${store("file+..+first.tgz")}/node_modules/opsbot-core`, current);
  await run(installed, ["-C", bot.root, "hook", "install"], { env: bot.env });
  fs.renameSync(store("file+..+first.tgz"), store("0.2.0"));
  link(`${store("0.2.0")}/node_modules/opsbot-core`, current);

  expect(programInSkill(bot)).toBe(`${current}/scripts/opsbot-core`);
  await expectAllowedCycle(bot);
});

test("a hint has the short command only where PATH leads to this copy, and never for the agent", async () => {
  const bot = makeBot();
  link(launcher, join(bot.scratch, "bin/opsbot-core"));
  fs.mkdirSync(join(bot.scratch, "other"));
  fs.writeFileSync(join(bot.scratch, "other/opsbot-core"), "", { mode: 0o755 });
  const hint = async (words, ...folders) => {
    const PATH = [...folders.map((folder) => join(bot.scratch, folder)), bot.env.PATH].join(":");
    const { stdout, stderr } = await bot.cli(words, { env: { PATH } });
    return /(\S+) -C /.exec(stdout + stderr)?.[1];
  };
  const hints = [hint("upgrade", "bin"), hint("upgrade", "other", "bin"), hint("cycle end --records 0", "bin")];
  expect(await Promise.all(hints)).toEqual(["opsbot-core", launcher, launcher]);
});

test("a folder of PATH that went with its version gives way to the other versions, newest first", () => {
  const bin = (
    (top) => (version) =>
      join(top, version, "bin")
  )(scratchFolder());
  for (const version of ["v20.9.0", "v20.20.0", "alias"]) fs.mkdirSync(bin(version), { recursive: true });
  expect(followVersions(`/gone:${bin("v20.19.0")}:/bin`)).toBe(`/gone:${bin("v20.20.0")}:${bin("v20.9.0")}:/bin`);
  expect(followVersions(bin("v20.9.0"))).toBe(bin("v20.9.0"));
});

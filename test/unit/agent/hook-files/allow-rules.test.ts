import { expect, test } from "vitest";
import { installHooks, uninstallHooks } from "../../../../src/agent/hook-files/install.ts";
import { programInSkill } from "../../../../src/agent/hook-files/skill.ts";
import { hookStatus } from "../../../../src/agent/hook-files/status.ts";
import { coversCommand } from "../../../../src/clients/claude/config.ts";
import { allowAnswer } from "../../../../src/clients/claude/doctor.ts";
import { allowRules } from "../../../../src/clients/codex/allow-rules.ts";
import { clientOptions } from "../../../../src/clients/launch.ts";
import { parseSettings } from "../../../../src/settings/parse.ts";
import { openBot } from "../../../../src/state/bot/open.ts";
import { findRepo } from "../../../../src/system/git/repo.ts";
import { commandLine } from "../../../../src/system/launcher/command-line.ts";
import { BASE_SETTINGS, launcher, makeBot } from "../../../support/bot.ts";
import { COMMANDS } from "../../../support/commands.ts";

const FILE = ".claude/settings.json";

async function setUp(runtime, client = "claude") {
  const bot = makeBot({ runtime }, { folder: "it's (a) bot*" });
  const opened = await openBot(findRepo(bot.root, { now: Date.now, readOnly: true }));
  const target = { client, scope: "project", root: bot.root };
  return { bot, opened, target, options: { settings: opened.settings } };
}

test("the rules allow the loop's commands as hints spell them, and none that steers its supervision", async () => {
  const { bot, target, options } = await setUp({ allow_loop: true });
  installHooks(target, options);
  const { allow } = JSON.parse(bot.read(FILE)).permissions;
  const allowed = COMMANDS.map(({ name }) => name).filter((name) =>
    allow.some((rule) => coversCommand(rule, commandLine(bot, name))),
  );
  expect(allowed).toEqual(
    expect.arrayContaining(["cycle begin", "cycle end", "check", "items done", "escalate", "emit", "action"]),
  );
  expect(allowed.join("\n")).not.toMatch(
    /pause|resume|stop|interrupt|screen|infra|hook|install|start|nudge|accept|release|monitor|channel|state|chat|approvals/,
  );
});

test("Codex asks before each command that installs, removes or accepts, and before none of a cycle's", () => {
  const patterns = allowRules
    .wanted({ root: "/", programs: ["opsbot-core"] })
    .map((rule) => JSON.parse(/pattern=(.*), decision/.exec(rule)[1]));
  const asks = (name) => {
    const words = `opsbot-core -C / ${name}`.split(" ");
    return patterns.some((pattern) => pattern.every((choices, at) => [choices].flat().includes(words[at])));
  };
  const steering = COMMANDS.map(({ name }) => name).filter((name) =>
    /install|accept|pause|^(stop|restart|interrupt|screen|nudge)$|^(state|chat|approvals) /.test(name),
  );
  expect(steering).toContain("review uninstall");
  expect(steering.filter((name) => !asks(name))).toEqual([]);
  expect(["cycle begin", "escalate", "reply", "action", "tests run", "review answer"].filter(asks)).toEqual([]);
});

test("rules for a moved launcher are replaced, and uninstall leaves the user's file as it was", async () => {
  const { bot, target, options } = await setUp({ allow_loop: true });
  const own = (allow) => `${JSON.stringify({ permissions: { allow, deny: ["WebFetch"] } }, null, "\t")}\n`;
  bot.write(FILE, own(["Bash(make *)", "Bash(/old/opsbot-core -C /old/bot cycle *)"]));
  expect(installHooks(target, options).rules.extra).toEqual(["Bash(/old/opsbot-core -C /old/bot cycle *)"]);
  expect(hookStatus(target, options.settings).ok).toBe(true);
  bot.write(FILE, bot.read(FILE).replace('"Skill(opsbot-loop)",', ""));
  expect(hookStatus(target, options.settings)).toMatchObject({ ok: false, rules: { missing: ["Skill(opsbot-loop)"] } });
  uninstallHooks(target, options);
  expect(bot.read(FILE)).toBe(own(["Bash(make *)"]));
});

test("a bot that has not asked gets no rule, and keeps those that look like ours", async () => {
  const { bot, target, options } = await setUp({});
  const permissions = { allow: [`Bash(${launcher} cycle *)`] };
  bot.write(FILE, JSON.stringify({ permissions }));
  for (const act of [installHooks, uninstallHooks]) {
    act(target, options);
    expect(JSON.parse(bot.read(FILE)).permissions).toEqual(permissions);
  }
});

test("hook follows runtime.client", async () => {
  const { bot } = await setUp({ client: "codex", allow_loop: true });
  await bot.cli("hook install");
  expect([".codex/rules/opsbot-core.rules", ".claude"].map(bot.exists)).toEqual([true, false]);
  expect((await bot.cli("hook uninstall")).stdout).toContain("5 hooks removed");
  expect(bot.exists(".codex/rules")).toBe(false);
});

test("runtime.client and restart.kind must agree", async () => {
  const runtime = { agent: "ops", client: "codex", restart: { kind: "claude" } };
  const { faults } = await parseSettings(JSON.stringify({ ...BASE_SETTINGS, runtime }));
  expect(faults).toEqual([expect.stringMatching(/^runtime.restart.kind: .*same as runtime.client/)]);
});

test.each([
  [{}, [], "no"],
  [{ allow: [`Bash(${launcher} cycle begin)`] }, [], "no"],
  [{ allow: [`Bash(${launcher}:*)`] }, [], "yes"],
  [{ allow: ["Bash"], ask: ["Bash(* escalate *)"] }, [], "no"],
  [{ defaultMode: "auto" }, [], "yes"],
  [{ defaultMode: "auto" }, ["--permission-mode", "manual"], "no"],
  [{}, ["--allowedTools", "Edit", `Bash(${launcher} *)`], "yes"],
])("doctor, on a user's own permissions %j and arguments %j, says %s", async (permissions, args, verdict) => {
  const { bot, opened } = await setUp({});
  bot.write(".claude/settings.local.json", JSON.stringify({ permissions }));
  const program = programInSkill({ scope: "project", root: opened.root });
  expect(
    allowAnswer({
      bot: opened,
      program,
      rulesFault: () => undefined,
      args,
      variables: { CLAUDE_CONFIG_DIR: bot.env.HOME },
    }).verdict,
  ).toBe(verdict);
});

test.each([
  [{ restart: { kind: "codex", args: ["-m", "x"] } }, /^-m x$/],
  [{ client: "codex", allow_loop: false, restart: { args: ["--no-daemon"] } }, /^--no-daemon$/],
  [{ client: "codex" }, /^--no-daemon --sandbox workspace-write --add-dir .*\.git --add-dir .*network_access=true$/],
  [{ client: "codex", restart: { args: ["-s", "read-only"] } }, /^--no-daemon --add-dir .* -s read-only$/],
  [{ client: "codex", allow_loop: false }, /^--no-daemon$/],
])("with %j, Codex is started with %s", async (runtime, expected) => {
  const options = clientOptions((await setUp(runtime)).opened, "codex").join(" ");
  const noQuestions = / ?--config check_for_update_on_startup=false --config notice.hide_rate_limit_model_nudge=true/;
  expect(noQuestions.test(options)).toBe("client" in runtime);
  expect(options.replace(noQuestions, "").trim()).toMatch(expected);
});

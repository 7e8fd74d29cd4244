import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installHooks, uninstallHooks } from "../../../../src/agent/hook-files/install.ts";
import { hookStatus } from "../../../../src/agent/hook-files/status.ts";
import { makeBot, run } from "../../../support/bot.ts";
import { useEnvironment } from "../../../support/clocked-bot.ts";
import { AWKWARD, vendored } from "../../../support/vendored.ts";

const FILES = { claude: ".claude/settings.json", codex: ".codex/hooks.json" };
const SKILL = ".claude/skills/opsbot-loop/SKILL.md";
const project = (bot, client = "claude") => ({ client, scope: "project", root: bot.root });

test("the entry for approvals follows a project's settings, and another bot leaves it in the user's file", () => {
  const bot = makeBot();
  useEnvironment(bot.env);
  const off = { runtime: {} };
  const on = { ...off, approvals: {} };
  const changes = (target, settings) =>
    installHooks(target, { settings }).changes.map(({ event, state }) => `${event} ${state}`);
  expect(changes(project(bot), off)).not.toContain("PermissionRequest missing");
  expect(hookStatus(project(bot), on).ok).toBe(false);
  expect(changes(project(bot), on)).toEqual(["PermissionRequest missing"]);
  expect(changes(project(bot), undefined)).toEqual([]);
  expect(changes(project(bot), off)).toEqual(["PermissionRequest extra"]);

  const global = { client: "claude", scope: "global" };
  expect(changes(global, on)).toContain("PermissionRequest missing");
  expect(changes(global, off)).toEqual([]);
});

test("a linked file stays a link, with its mode and byte-order mark", () => {
  const bot = makeBot();
  const text = '\uFEFF{\n  "model": "x"\n}\n';
  bot.write("dotfiles/settings.json", text, 0o600);
  fs.mkdirSync(bot.path(".claude"));
  fs.symlinkSync("../dotfiles/settings.json", bot.path(FILES.claude));
  installHooks(project(bot));
  expect(hookStatus(project(bot)).ok).toBe(true);
  expect(fs.lstatSync(bot.path(FILES.claude)).isSymbolicLink()).toBe(true);
  expect(fs.statSync(bot.path(FILES.claude)).mode & 0o777).toBe(0o600);
  uninstallHooks(project(bot));
  expect(bot.read("dotfiles/settings.json")).toBe(text);
  expect(bot.exists(".claude/skills/opsbot-loop")).toBe(false);
});

test.each([
  ['{\n"a": 1,\n}', "on line 3"],
  ["// note\n{}", "not valid JSON"],
  ["[]", "its content is not an object"],
  ['{"hooks": {"Stop": {}}}', "hooks.Stop is not a list"],
  [Buffer.from('{"a": "\xe9"}', "latin1"), "not UTF-8"],
])("an unusable file is left alone: %s", (content, fault) => {
  const bot = makeBot();
  bot.write(FILES.claude, content);
  for (const act of [installHooks, uninstallHooks]) expect(() => act(project(bot))).toThrow(fault);
  expect(hookStatus(project(bot))).toMatchObject({ ok: false, problems: [expect.stringContaining(fault)] });
  expect(fs.readFileSync(bot.path(FILES.claude))).toEqual(Buffer.from(content));
  expect(bot.exists(SKILL)).toBe(false);
});

test.each([
  ["claude", '{"disableAllHooks": true}', "disableAllHooks"],
  ["codex", "\uFEFF{}", "byte-order mark"],
])("entries that %s would not run are not healthy", (client, content, problem) => {
  const bot = makeBot();
  bot.write(FILES[client], content);
  expect(installHooks(project(bot, client)).problems).toEqual([expect.stringContaining(problem)]);
  expect(hookStatus(project(bot, client)).ok).toBe(false);
});

test("an edited skill is neither replaced nor removed", () => {
  const bot = makeBot();
  installHooks(project(bot));
  const edited = bot.read(SKILL).replace("one clock", "a single clock");
  bot.write(SKILL, edited);
  for (const act of [installHooks, uninstallHooks]) expect(act(project(bot)).skill.state).toBe("edited");
  expect(bot.read(SKILL)).toBe(edited);
});

test("another launcher's entries and skill are stale, and install replaces them", async () => {
  const bot = makeBot();
  await vendored(bot, join(bot.scratch, "elsewhere"))("hook install");
  expect(await bot.cli("hook status")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/stale +Stop .*elsewhere/),
  });
  await bot.cli("hook install --dry-run");
  expect(hookStatus(project(bot)).skill.state).toBe("stale");
  await bot.cli("hook install");
  expect((await bot.cli("hook status")).code).toBe(0);
  expect(bot.read(FILES.claude) + bot.read(SKILL)).not.toContain("elsewhere");
});

test.each([
  ["claude", "outside"],
  ["claude", "inside"],
  ["codex", "inside"],
])("%s's entry runs an awkward path %s the project, and succeeds in silence once it is gone", async (client, place) => {
  const bot = makeBot();
  const folder = join(place === "inside" ? bot.root : bot.scratch, AWKWARD);
  await vendored(bot, folder)(`hook install --client ${client}`);
  expect(bot.read(FILES[client]).includes(bot.scratch)).toBe(place === "outside");
  const env = { ...bot.env, CLAUDE_PROJECT_DIR: bot.root };
  const sh = (code) => run("sh", ["-c", code], { cwd: bot.root, env });
  const { command } = JSON.parse(bot.read(FILES[client])).hooks.PreToolUse[0].hooks[0];
  const [, begin] = /```sh\n(.*)/.exec(bot.read(SKILL.replace("claude", client)));
  fs.writeFileSync(join(folder, "scripts/opsbot-core"), '#!/bin/sh\necho "$*"\n');
  expect((await sh(command)).stdout).toBe(`gate check --client ${client}\n`);
  expect((await sh(begin)).stdout).toBe("cycle begin\n");
  fs.rmSync(folder, { recursive: true });
  expect(await sh(command)).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

test("the global scope follows the client's variable, and needs no repository", async () => {
  const bot = makeBot();
  await bot.cli("hook install --scope global", { cwd: bot.scratch });
  expect(bot.read(`../home/${FILES.claude}`)).toContain("gate check --client claude --global");
  const { stdout } = await bot.cli("hook install --scope global --client codex", {
    env: { CODEX_HOME: bot.path("moved") },
  });
  expect(Object.keys(JSON.parse(bot.read("moved/hooks.json")).hooks)).not.toContain("StopFailure");
  for (const part of ["/hooks", bot.path(".git"), ".cache/ops"]) expect(stdout).toContain(part);
});

test("--dir names any folder that exists", async () => {
  const bot = makeBot();
  expect(await bot.cli("hook install --dir ../nowhere")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not a folder"),
  });
  expect(await bot.cli("hook install --dir ..")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("until this is a bot"),
  });
  expect(bot.exists(`../${FILES.claude}`)).toBe(true);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { installHooks, setSlots, uninstallHooks } from "../../../../src/agent/hook-files/install.ts";
import { joinBot, leaveBot } from "../../../../src/agent/hook-files/joining.ts";
import { hookStatus } from "../../../../src/agent/hook-files/status.ts";
import { makeBot } from "../../../support/bot.ts";

const FILE = ".claude/settings.json";
const project = (bot, client = "claude") => ({ client, scope: "project", root: bot.root });
const entries = (bot, event) =>
  (JSON.parse(bot.read(FILE)).hooks[event] ?? []).map(({ hooks: [{ command, timeout, asyncRewake }] }) => [
    /opsbot-core'? (hook|gate|cold)(.*) --client/.exec(command).slice(1).join(""),
    timeout,
    asyncRewake,
  ]);

test("monitors share the loop's entries, and leave them as they were", () => {
  const bot = makeBot();
  installHooks(project(bot));
  const alone = bot.read(FILE);
  setSlots(project(bot), "tests", ["Stop", "Idle", "PostToolUse"]);
  setSlots(project(bot), "review", ["Stop"]);
  expect(entries(bot, "Stop")).toEqual([
    ["hook event --with=loop,review,tests", 900, undefined],
    ["hook event --idle --with=tests", 86_400, true],
  ]);
  expect(entries(bot, "PreToolUse")).toEqual([["gate check", 10, undefined]]);
  expect(hookStatus(project(bot)).ok).toBe(true);
  expect(installHooks(project(bot)).changes).toEqual([]);
  for (const member of ["tests", "review"]) setSlots(project(bot), member, []);
  expect(bot.read(FILE)).toBe(alone);
});

test("the loop leaves without taking a monitor with it", () => {
  const bot = makeBot();
  setSlots(project(bot), "tests", ["Stop"]);
  const alone = bot.read(FILE);
  installHooks(project(bot));
  uninstallHooks(project(bot));
  expect(entries(bot, "Stop")).toEqual([["hook event --with=tests", 900, undefined]]);
  expect(bot.read(FILE)).toBe(alone);
  expect(hookStatus(project(bot)).ok).toBe(false);
});

test("an entry without the loop does none of the loop's work", async () => {
  const bot = makeBot();
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "a", source: "startup" });
  const start = (members) => bot.cli(`cold-start --write --with=${members} --client claude`, { input });
  expect(await start("files")).toMatchObject({ code: 0, stdout: "" });
  expect((await start("files,loop")).stdout).toContain("reground pack");
});

test("in a bot, a monitor joins the clients that have the loop's hooks", async () => {
  const bot = makeBot();
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME"]) vi.stubEnv(name, bot.env.HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  installHooks(project(bot, "codex"));
  expect(joinBot(bot.root, "tests", ["Stop", "Idle"])).toMatchObject({
    clients: ["codex"],
    lines: ["joined the hooks in .codex/hooks.json", expect.stringContaining("trust"), expect.any(String)],
  });
  expect(JSON.parse(bot.read(".codex/hooks.json")).hooks.Stop).toHaveLength(1);
  expect(leaveBot(bot.root, "tests")).toEqual(["left the hooks in .codex/hooks.json"]);
  expect(bot.exists(FILE)).toBe(false);
});

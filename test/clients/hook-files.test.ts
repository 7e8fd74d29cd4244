import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { launcher, makeBot, run } from "../support/bot.ts";
import { AWKWARD, vendored } from "../support/vendored.ts";
import { seedHome } from "./support/home.js";
import { startModel } from "./support/model.js";

const HEADLESS = { claude: ["-p", "go"], codex: ["exec", "--dangerously-bypass-hook-trust", "go"] };
const LISTED = "- opsbot-loop:";

async function setUp(client) {
  const bot = makeBot();
  const model = await startModel();
  onTestFinished(model.close);
  const worktree = join(bot.scratch, "worktree");
  bot.env = seedHome(bot.env, model.url, [bot.root, worktree]);
  const turn = (cwd = bot.root, args = HEADLESS[client]) => run(client, args, { cwd, env: bot.env });
  return { bot, model, turn, worktree };
}

describe.each(["claude", "codex"])("the real %s", (client) => {
  test("runs a launcher inside the project, and finds the skill", async () => {
    const { bot, model, turn } = await setUp(client);
    await vendored(bot, bot.path(AWKWARD))(`hook install --client ${client}`);
    bot.write(`${AWKWARD}/scripts/opsbot-core`, `#!/bin/sh\necho "$*" >> ${bot.path("calls")}\n`, 0o755);
    mkdirSync(bot.path("below"));
    model.steps.push({ command: "true" });
    const { stderr } = await turn(client === "codex" ? bot.path("below") : bot.root);
    const calls = ["cold-start --write", "hook event", "gate check", "hook event", "hook event"];
    expect(bot.read("calls")).toBe(calls.map((words) => `${words} --client ${client}\n`).join(""));
    expect(stderr).not.toContain("hooks.json");
    expect(JSON.stringify(model.requests[0])).toContain(LISTED);
  });

  test("finds the global hooks and skill in a moved folder", async () => {
    const { bot, model, turn } = await setUp(client);
    const moved = join(bot.scratch, "moved");
    mkdirSync(moved);
    writeFileSync(join(moved, "config.toml"), readFileSync(join(bot.env.HOME, ".codex/config.toml")));
    Object.assign(bot.env, { CLAUDE_CONFIG_DIR: moved, CODEX_HOME: moved });
    await vendored(bot, join(bot.scratch, "package"))(`hook install --scope global --client ${client}`);
    bot.write("../package/scripts/opsbot-core", '#!/bin/sh\necho "$*" >> calls\n', 0o755);
    await turn();
    expect(bot.read("calls")).toContain(`cold-start --write --client ${client} --global`);
    expect(JSON.stringify(model.requests[0])).toContain(LISTED);
  });
});

test.each(["checkout", "worktree"])(
  "the advised command lets a cycle commit from Codex's sandbox in a %s",
  async (kind) => {
    const { bot, model, turn, worktree } = await setUp("codex");
    bot.script("heartbeat.d/quiet", "true");
    bot.git("add", ".");
    bot.git("commit", "-qm", "Add a heartbeat");
    if (kind === "worktree") bot.git("worktree", "add", "-q", worktree);
    const cwd = kind === "worktree" ? worktree : bot.root;
    const config = join(bot.env.HOME, ".codex/config.toml");
    // The bot lies in /tmp, which the sandbox would otherwise open whole.
    writeFileSync(config, `sandbox_workspace_write.exclude_slash_tmp = true\n${readFileSync(config, "utf8")}`);
    async function lastCommitAfterCycle(options) {
      model.steps.push({ command: `${launcher} cycle begin` });
      await turn(cwd, ["exec", ...options.split(" "), "go"]);
      return bot.git("-C", cwd, "log", "-1", "--format=%s");
    }
    const { advice } = JSON.parse((await bot.cli("hook install --client codex --json", { cwd })).stdout);
    const options = /^ +codex (.*) --no-daemon$/.exec(advice.at(-1))[1];
    expect(await lastCommitAfterCycle(options.replaceAll(/ --add-dir \S+/g, ""))).toBe("Add a heartbeat");
    expect(await lastCommitAfterCycle(options)).toBe("ops: check, nothing-new");
  },
);

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { shellQuote } from "../../src/system/shell-quote.ts";
import { launcher, makeBot, run } from "../support/bot.ts";
import { endProcessesOf } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { seedHome } from "./support/home.js";
import { newsOf, startModel } from "./support/model.js";

const CLIENT_CHECKS = ["trust", "allow", "sandbox"];

/** An unattended bot in a worktree with an awkward name, and a person who runs `start` in a terminal. */
async function setUp(client, args = []) {
  const bot = makeBot();
  const root = join(bot.scratch, "night's [watch] (2)*");
  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "Not a bot");
  bot.git("worktree", "add", "-q", "-b", "ops", root);
  const model = await startModel();
  // Trust in the folder above must not count.
  Object.assign(bot.env, seedHome(bot.env, model.url, [bot.scratch]));
  const cli = (words) => bot.cli(words, { cwd: root });
  await cli(`init --unattended --name ops --adapter tmux --client ${client}`);
  const configure = (runtime) => {
    const settings = JSON.parse(readFileSync(join(root, "opsbot.json"), "utf8"));
    writeFileSync(
      join(root, "opsbot.json"),
      JSON.stringify({ ...settings, runtime: { ...settings.runtime, ...runtime } }),
    );
    bot.git("-C", root, "add", "-A");
    bot.git("-C", root, "commit", "-qm", "Configure");
  };
  configure({ restart: { args } });
  // In a worktree, Codex takes the project's hooks from the main checkout.
  if (client === "codex") await cli("hook install --scope global");
  await cli("emit --key first --text Hello --no-wake");

  const tmux = (server, ...words) => run("tmux", ["-u", "-L", server, ...words], { cwd: root, env: bot.env });
  await tmux("default", "new-session", "-d", "-s", "other", "sh");
  onTestFinished(async () => {
    model.close();
    await endProcessesOf(bot);
  });
  const screen = async () => (await tmux("person", "capture-pane", "-p")).stdout;
  const shows = (sign) => until(`the person sees ${sign}`, async () => sign.test(await screen()));
  const gitDir = bot.git("-C", root, "rev-parse", "--absolute-git-dir");
  return {
    bot,
    model,
    configure,
    shows,
    gitDir,
    hint: (words) => `${launcher} -C ${shellQuote(root)} ${words}`,
    pack: join(bot.env.HOME, ".cache/ops/reground.md"),
    start: () => tmux("person", "new-session", "-d", "-x", "160", "-y", "50", launcher, "start"),
    /** Moves to an entry of the client's menu, and takes it. */
    async choose(entry) {
      await shows(new RegExp(entry));
      // A client drops keys that come too soon after its dialog for a person to have read it.
      await sleep(1000);
      await until(`${entry} is marked`, async () => {
        if (new RegExp(`[❯›] (\\d\\. )?${entry}`).test(await screen())) return true;
        await tmux("person", "send-keys", "Down");
        await sleep(500);
        return false;
      });
      await tmux("person", "send-keys", "Enter");
    },
    async doctor() {
      const { checks } = JSON.parse((await cli("doctor --json")).stdout);
      return checks.filter(({ name }) => CLIENT_CHECKS.includes(name)).map((each) => `${each.verdict}: ${each.detail}`);
    },
    /** The results of the steps before `pause`, once the client has stopped to ask about that one. */
    async resultsUntilPause() {
      const asked = async () => JSON.parse((await cli("approvals list --json")).stdout)[0]?.request;
      await until("the last step is taken", () => model.steps.length === 0);
      expect(await until("the client asks", asked)).toMatch(/ pause$/);
      expect(model.steps).toEqual([]);
      expect(bot.git("log", "--format=%s", "opsbot-state/ops")).toContain("cycle finished");
      return model.requests.map((request) => newsOf(request).result).join("\n");
    },
  };
}

const item = (hint) => [
  { command: `${launcher} cycle begin` },
  { command: `${launcher} escalate <<'END'\nIt costs $5.\n# Details\nEND` },
  { command: `echo "Disk is full" | ${launcher} escalate` },
  { command: `${launcher} items list` },
  { command: hint("cycle end --records 1 --summary 'answered it'") },
  { command: `${launcher} pause` },
];

test("Claude Code asks for trust, then handles an item with no dialog, and must ask before it pauses", async () => {
  const agent = await setUp("claude", ["--permission-mode", "manual"]);
  const digest = join(agent.gitDir, "opsbot/digest/long.txt");
  agent.bot.write(`../${digest.slice(agent.bot.scratch.length)}`, "The rest of a long digest");
  const read = (file_path) => ({ tool: "Read", input: { file_path } });
  const skill = { tool: "Skill", input: { skill: "opsbot-loop" } };
  agent.model.steps.push(read(agent.pack), read(digest), read(agent.pack), skill, ...item(agent.hint));
  expect(await agent.doctor()).toEqual([expect.stringMatching(/^no: .* trust/), expect.stringMatching(/^yes/)]);

  await agent.start();
  await agent.choose("Yes, I trust");
  expect(await agent.resultsUntilPause()).toMatch(/rest of a long digest.*Launching skill.*Hello/s);
  expect(await agent.doctor()).toEqual([expect.stringMatching(/^yes/), expect.stringMatching(/^yes/)]);
});

test("Codex asks for trust twice, then handles an item in its sandbox, and must ask before it pauses", async () => {
  // The bot lies in /tmp, which the sandbox would otherwise open whole.
  const agent = await setUp("codex", ["--config", "sandbox_workspace_write.exclude_slash_tmp=true"]);
  agent.model.steps.push({ command: `cat ${agent.pack}` }, ...item(agent.hint));
  expect(await agent.doctor()).toEqual([expect.stringMatching(/^no: .* folder/), expect.stringMatching(/^yes/)]);

  await agent.start();
  await agent.choose("Trust and continue");
  await agent.shows(/Hooks need review/);
  expect((await agent.doctor())[0]).toMatch(/^no: Codex skips 6 hooks/);
  agent.configure({ allow_loop: false });
  expect((await agent.doctor()).at(-1)).toMatch(/^no: .*does not let the loop write .*no network/);
  agent.configure({ allow_loop: true });

  await agent.choose("Trust all");
  expect(await agent.resultsUntilPause()).toContain("Hello");
  expect(await agent.doctor()).toEqual([expect.stringMatching(/^yes/), expect.stringMatching(/^yes/)]);
  expect(readFileSync(join(agent.bot.env.HOME, ".codex/config.toml"), "utf8")).not.toContain("sandbox");
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { launcher, run } from "../../support/bot.ts";
import { endProcessesOf } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { INTERACTIVE, seedHome } from "./home.js";
import { startModel } from "./model.js";

export const BEGIN = { command: `${launcher} cycle begin` };

/** Codex would otherwise wait for a person to review the hooks that the test has just installed. */
const TRUST = { claude: [], codex: ["--dangerously-bypass-hook-trust"] };

/** The settings of a bot whose agent is a real client in tmux. */
export const hosting = (kind) => ({
  loop: { prompt: kind === "claude" ? "/loop Run a cycle." : "Run a cycle." },
  runtime: { adapter: "tmux", session: "clients" },
});

export const argumentsOf = (kind) => [...INTERACTIVE[kind], ...TRUST[kind]];

/**
 * Gives a bot a real client with the product's hooks, and a model that runs the loop whenever it has no other steps.
 * The client may run the launcher, and must ask for anything else. Under `systemdTest`, pass its tools.
 */
export async function addClient(bot, kind, { host = { run }, onFinished = onTestFinished } = {}) {
  const { prompt } = JSON.parse(bot.read("opsbot.json")).loop;
  const model = await startModel(runsTheLoop(kind, prompt));
  Object.assign(bot.env, seedHome(bot.env, model.url, [bot.root]));
  bot.write(".claude/settings.local.json", JSON.stringify({ permissions: { allow: [`Bash(${launcher} *)`] } }));
  const installed = await bot.cli(`hook install --client ${kind} --json`);
  expect(installed).toMatchObject({ code: 0 });
  if (kind === "codex") configureSandbox(bot);

  const beside = (program, args) => host.run(program, args, { cwd: bot.root, env: bot.env });
  const tmux = async (...args) => (await beside("tmux", ["-u", "-L", "clients", ...args])).stdout.trim();
  const client = {
    model,
    tmux,
    screen: () => tmux("capture-pane", "-p", "-t", "=ops:"),
    shows: (sign) => until(`the screen shows ${sign}`, async () => sign.test(await client.screen())),
    keys: (...names) => tmux("send-keys", "-t", "=ops:", ...names),
    /** Starts the client in tmux, as an operator would, and waits for its input box. */
    async launch() {
      await tmux("new-session", "-d", "-s", "other", "sh");
      await tmux("new-session", "-d", "-s", "ops", "-x", "120", "-y", "50", kind, ...argumentsOf(kind));
      await client.shows(/for agents/);
    },
    async kill() {
      const groups = await tmux("list-panes", "-t", "=ops:", "-F", "-#{pane_pid}");
      if (groups) await beside("kill", ["-KILL", "--", ...groups.split("\n")]);
    },
    /** Runs one turn with no terminal. */
    headless: () =>
      beside(
        kind,
        kind === "claude"
          ? ["-p", prompt, ...INTERACTIVE.claude, "--allowedTools", "Bash"]
          : ["exec", ...TRUST.codex, prompt],
      ),
  };
  onFinished(async () => {
    model.close();
    if (host.run === run) await endProcessesOf(bot);
  });
  return client;
}

/** The call with which a client opens the gate, going by what the gate or the pack has told it. */
export function reading(kind, said) {
  const pack = /\/\S*reground\.md/.exec(said)?.[0];
  return kind === "claude"
    ? { tool: "Read", input: { file_path: pack } }
    : { command: /cat \S*reground\.md'?/.exec(said)?.[0] };
}

/** Opens the sandbox in Codex's own file, as the operator of a bot without `runtime.allow_loop` does. */
function configureSandbox(bot) {
  const file = join(bot.env.HOME, ".codex/config.toml");
  const advised = [
    'sandbox_mode = "workspace-write"',
    `sandbox_workspace_write.writable_roots = ${JSON.stringify([bot.path(".git"), join(bot.env.HOME, ".cache/ops")])}`,
    "sandbox_workspace_write.network_access = true",
  ];
  // The test's folders are under /tmp, all of which the sandbox would let it write.
  const strict = "sandbox_workspace_write.exclude_slash_tmp = true";
  writeFileSync(file, [...advised, strict, readFileSync(file, "utf8")].join("\n"));
}

/** An agent that does as it is told. Claude Code arms its next wake, and Codex has none to arm. */
function runsTheLoop(kind, prompt) {
  let last;
  const choose = (result) => {
    if (result === undefined || last === "read") return ["begin", BEGIN];
    if (last === "begin" && result.includes("reground.md")) return ["read", reading(kind, result)];
    const next = /\bnext (\d+) /.exec(result)?.[1];
    if (last !== "begin" || !next || kind === "codex") return ["done", { text: "Sleeping." }];
    return [
      "sleep",
      { tool: "ScheduleWakeup", input: { delaySeconds: Number(next), reason: "quiet", prompt, noop: true } },
    ];
  };
  return ({ result }) => {
    const [name, step] = choose(result);
    last = name;
    return step;
  };
}

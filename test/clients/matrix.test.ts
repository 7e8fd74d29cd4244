import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeBot } from "../support/bot.ts";
import { logCycle } from "../support/liveness.ts";
import { seconds } from "../support/timeline.ts";
import { until } from "../support/until.ts";
import { addClient, argumentsOf, hosting } from "./support/client.ts";

/** Long enough to wrap in the input box, and in Codex's footer, where it becomes the thread's title. */
const PROMPT = "Run one cycle of the loop, as the skill opsbot-loop in .agents/skills describes it.";
const statusLine = (text) => ({ type: "command", command: `printf '${text}'` });

/**
 * Each cell combines several ways in which a setup may differ. `typed` is what an operator types into a shell, before
 * the client's usual arguments, and without it the product starts the client. `settings` are the client's own.
 */
const CELLS = {
  "claude in 32 columns, with no colour, a long name and a status line like a menu": {
    kind: "claude",
    columns: 32,
    typed: "NO_COLOR=1 claude --name 'a session whose name is wider than its pane'",
    settings: { statusLine: statusLine("❯ 1. main\\n────────\\nesc to cancel") },
    tmuxConf: ["set -g base-index 1", "set -g pane-base-index 1", "set -g pane-border-status top"],
  },
  "claude under another file name, behind a wrapper, with vim keys, a still spinner and the highest effort": {
    kind: "claude",
    columns: 60,
    typed: "~/bin/wrapper ~/bin/2.1.358 --effort max",
    settings: { editorMode: "vim", prefersReducedMotion: true, statusLine: statusLine("ops") },
    tmuxConf: ["set -g default-terminal screen", "set -g status off", "setw -g synchronize-panes on"],
  },
  "claude in 240 columns, started by us under a faulty tmux.conf, with a teammate in another pane": {
    kind: "claude",
    columns: 240,
    settings: { env: { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1" }, teammateMode: "tmux" },
    tmuxConf: ["set -g status-utf8 on", "set -g remain-on-exit on"],
    addHelper: addTeammate,
  },
  "codex in 32 columns, with no colour and the highest effort, behind a wrapper": {
    kind: "codex",
    columns: 32,
    typed: "NO_COLOR=1 ~/bin/wrapper codex",
    settings: ['model_reasoning_effort = "ultra"'],
    tmuxConf: ["set -g base-index 1", "set -g remain-on-exit on"],
  },
  "codex in 80 columns, started by us under a default-command": {
    kind: "codex",
    columns: 80,
    settings: [],
    tmuxConf: ["set -g default-command 'exec sleep 600'", "set -g mouse on", "set -g renumber-windows on"],
  },
  "codex under another file name, on a dark terminal with no status line, beside a codex in another folder": {
    kind: "codex",
    columns: 200,
    typed: "~/bin/codex-nightly",
    settings: ["tui.status_line = []", "tui.animations = false"],
    tmuxConf: ["set -g window-style fg=#dddddd,bg=#101010"],
    addHelper: addNeighbour,
  },
};

test.for(Object.entries(CELLS))("%s: prompted again, but not over a draft or in a turn", async ([, cell]) => {
  const agent = await launch(cell);
  const { bot, model } = agent;
  // `start` sends the first prompt itself.
  if (cell.typed) await agent.wakes();
  await until("the first cycle has run", () => bot.jsonl("logs/cycle.jsonl").length === 2);
  await agent.shows(/Sleeping/);
  await cell.addHelper?.(agent);

  await agent.type("half typed");
  await agent.shows(/half typed/);
  await agent.holdsFor("draft");
  expect(await agent.screen()).toMatch(/^[❯›»]\shalf typed$/m);

  await agent.type("\u0015");
  model.steps.push({ text: "Once upon a time.\n\nThere was a bot.\n\n", unfinished: true });
  await agent.wakes();
  await until("the model has the second prompt", () => model.steps.length === 0);
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("half typed");
  await agent.holdsFor("working");
});

async function launch({ kind, columns, typed, settings, tmuxConf }) {
  const restart = typed ? undefined : { kind, args: argumentsOf(kind) };
  const bot = makeBot({
    loop: { prompt: PROMPT },
    runtime: { ...hosting(kind).runtime, inbox: false, restart },
    liveness: { wake_cooldown_minutes: seconds(0.1), max_wakes_per_hour: 100 },
  });
  const { model, tmux } = await addClient(bot, kind);
  const home = (path) => join(bot.env.HOME, path);
  bot.script("heartbeat.d/10-quiet", "true");
  logCycle(bot, 1);
  addPrograms(home("bin"));
  writeFileSync(
    home(".tmux.conf"),
    ["set -g exit-empty off", `set -g default-size ${columns}x30`, ...tmuxConf].join("\n"),
  );
  if (kind === "claude") {
    mkdirSync(home(".claude"), { recursive: true });
    writeFileSync(home(".claude/settings.json"), JSON.stringify(settings));
  } else {
    const file = home(".codex/config.toml");
    writeFileSync(file, [...settings, readFileSync(file, "utf8")].join("\n"));
  }

  await tmux("start-server");
  if (typed) {
    await tmux("new-session", "-d", "-s", "ops", "bash", "--norc");
    await tmux("send-keys", "-t", "=ops:", [typed, ...argumentsOf(kind)].join(" "), "Enter");
  } else {
    const { code, stdout, stderr } = await bot.cli("start");
    if (code !== 0) throw new Error(stdout + stderr);
    await tmux("resize-window", "-t", "=ops:", "-x", `${columns}`, "-y", "30");
  }
  const pane = await tmux("display-message", "-p", "-t", "=ops:", "#{pane_id}");
  const screen = () => tmux("capture-pane", "-p", "-t", pane);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") console.error(await screen());
  });
  const agent = {
    bot,
    model,
    tmux,
    screen,
    shows: (sign) => until(`the screen shows ${sign}`, async () => sign.test(await screen())),
    type: (text) => tmux("send-keys", "-l", "-t", pane, text),
    wakes: () => wakeUntil(bot, "prompted"),
    holdsFor: (reason) => wakeUntil(bot, "held", reason),
  };
  await agent.shows(/← for|mode on/);
  return agent;
}

/** Asks for a wake again and again, for as long as it is held back for some other reason. */
async function wakeUntil(bot, outcome, reason?) {
  const last = await until(`a wake is ${outcome}`, async () => {
    const nudged = JSON.parse((await bot.cli("nudge --now --json")).stdout);
    if (nudged.outcome === "held" && nudged.reason !== reason) throw new Error(`${nudged.reason} · ${nudged.detail}`);
    return nudged;
  });
  expect(last.outcome, last.detail).toBe(outcome);
}

/** Claude Code's own installer names the program for its version. The wrapper stays, as its client's parent. */
function addPrograms(folder) {
  const installed = (kind) => realpathSync(join(process.env.CLIENTS_PATH, kind));
  mkdirSync(folder);
  symlinkSync(installed("claude"), join(folder, "2.1.358"));
  symlinkSync(installed("codex"), join(folder, "codex-nightly"));
  writeFileSync(join(folder, "wrapper"), '#!/bin/sh\n"$@"\necho "The agent has ended."\n', { mode: 0o755 });
}

/** The teammate's pane stays after its work is done. */
async function addTeammate({ model, tmux, wakes, shows }) {
  const input = {
    description: "help",
    prompt: "Say hello.",
    name: "helper",
    team_name: "ops",
    subagent_type: "general-purpose",
  };
  // The lead ends its turn, the teammate answers, and the lead hears of it.
  model.steps.push({ tool: "Agent", input }, { text: "Asked." }, { text: "Hello." }, { text: "Heard." });
  await wakes();
  // The lead's turn for that news must be over, or it would take the steps that are meant for the next prompt.
  await shows(/helper finished[^]*(Heard|Sleeping)\./);
  expect((await tmux("list-panes", "-t", "=ops:")).split("\n")).toHaveLength(2);
}

async function addNeighbour({ bot, tmux }) {
  const folder = join(bot.scratch, "elsewhere");
  mkdirSync(folder);
  const pane = await tmux("split-window", "-h", "-P", "-t", "=ops:", "-c", folder, "codex", ...argumentsOf("codex"));
  await until("the other codex has drawn itself", async () => /›/.test(await tmux("capture-pane", "-p", "-t", pane)));
}

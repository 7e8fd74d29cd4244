import { copyFileSync, mkdirSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sessionFileOf } from "../../src/clients/session-file.ts";
import { makeBot } from "../support/bot.ts";
import { tmuxAdapter } from "../support/runtime.ts";
import { until } from "../support/until.ts";
import { addClient, argumentsOf, hosting } from "./support/client.ts";

async function setUp(kind) {
  const bot = makeBot(hosting(kind));
  const client = await addClient(bot, kind);
  return { bot, client, runtime: tmuxAdapter(bot) };
}

test.each(["claude", "codex"])(
  "a copy of %s under another name is found behind a wrapper, and its own word outranks the screen",
  async (kind) => {
    const { bot, client, runtime } = await setUp(kind);
    await client.launch();
    const [copy, wrapper] = [join(bot.scratch, "assistant"), join(bot.scratch, "wrapper")];
    copyFileSync(readlinkSync(`/proc/${(await runtime.reaches("idle")).pid}/exe`), copy);
    await client.kill();
    await runtime.reaches("gone");
    writeFileSync(wrapper, `${copy} "$@"\nexit\n`);
    await client.tmux("new-session", "-d", "-s", "ops", "-x", "120", "-y", "50", "sh", wrapper, ...argumentsOf(kind));
    await runtime.reaches("idle");

    client.model.steps.push({ text: "Once upon a time.\n\nThere was a bot.\n\n", unfinished: true });
    expect(await runtime.prompt("Tell a story.")).toEqual({ outcome: "started" });
    await client.shows(/Once upon/);
    // Too small to show any sign of work.
    await client.tmux("resize-window", "-t", "=ops:", "-x", "12", "-y", "4");
    await until("the sign of work is gone", async () => !/interrupt/.test(await client.screen()));
    expect(await runtime.prompt("Again.")).toMatchObject({ outcome: "refused", agent: { state: "working" } });

    // Esc fires no hook.
    await client.tmux("resize-window", "-t", "=ops:", "-x", "120", "-y", "50");
    await runtime.interrupt();
    await runtime.reaches("idle");
    await client.tmux("copy-mode", "-t", "=ops:");
    expect(await runtime.look()).toMatchObject({ state: "unknown", atRest: true });
  },
);

test("Claude Code is idle beside a teammate's pane, which keeps its session file busy", async () => {
  const { bot, client, runtime } = await setUp("claude");
  const teams = { env: { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1" }, teammateMode: "tmux" };
  // Without the hooks, only the transcript tells that the turn is over.
  bot.write(".claude/settings.json", "{}");
  mkdirSync(join(bot.env.HOME, ".claude"), { recursive: true });
  writeFileSync(join(bot.env.HOME, ".claude/settings.json"), JSON.stringify(teams));
  await client.launch();
  const { pid } = await runtime.reaches("idle");
  const mate = {
    description: "help",
    prompt: "Greet.",
    name: "mate",
    team_name: "ops",
    subagent_type: "general-purpose",
  };
  client.model.steps.push({ tool: "Agent", input: mate }, ...Array(8).fill({ text: "Hello." }));
  await runtime.prompt("Get help.");
  await until("the teammate has a pane", async () => (await client.tmux("list-panes", "-t", "=ops:")).includes("\n"));
  await until("only the teammate keeps it busy", () => sessionFileOf(pid)?.status === "background");
  expect(await runtime.reaches("idle")).toMatchObject({ pid });
});

test("a Codex that has run a cycle gets no second one, though the runtime has lost it", async () => {
  const { bot, client, runtime } = await setUp("codex");
  await client.launch();
  await runtime.reaches("idle");
  await runtime.prompt("Run a cycle.");
  await client.shows(/Sleeping/);
  await runtime.reaches("idle");
  bot.configure({ runtime: { session: "another", restart: { kind: "codex", args: [] } } });
  const verdict = async () => (await bot.cli("nudge --dry-run")).stdout;
  expect(await verdict()).toMatch(/^no nudge/);
  await client.kill();
  await until("a restart is due", async () => /would restart/.test(await verdict()));
});

test("Codex is prompted only if its --cd leads into the checkout", async () => {
  const { bot, client, runtime } = await setUp("codex");
  const elsewhere = join(bot.scratch, "elsewhere");
  mkdirSync(elsewhere);
  const open = (from, to) =>
    client.tmux("new-session", "-d", "-s", "ops", "-c", from, "codex", ...argumentsOf("codex"), "--cd", to);
  await client.tmux("new-session", "-d", "-s", "other", "sh");
  await open(bot.root, elsewhere);
  await runtime.reaches("unknown", /another folder/);
  expect(await runtime.prompt("Go.")).toMatchObject({ outcome: "refused" });
  await client.kill();
  await runtime.reaches("gone");
  await open(elsewhere, bot.root);
  await runtime.reaches("idle");
});

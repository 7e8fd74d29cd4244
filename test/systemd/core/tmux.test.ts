import { renameSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { makeBot } from "../../support/bot.ts";
import { tmuxAdapter } from "../../support/runtime.ts";
import { addTmuxAgent } from "../../support/tmux.ts";
import { until } from "../../support/until.ts";

const CLAUDE = { kind: "claude", args: [] } as const;

function setUp({ folder = "bot", loop = {} } = {}) {
  const bot = makeBot({ loop, runtime: { adapter: "tmux", session: "bots" } }, { folder });
  const agent = addTmuxAgent(bot);
  const runtime = tmuxAdapter(bot);
  const expectNoText = async (state, detail = /./) => {
    await runtime.reaches(state, detail);
    expect(await runtime.prompt("Go.")).toMatchObject({ outcome: "refused", agent: { state } });
    expect(await agent.screen()).not.toContain("Go.");
    expect([...agent.prompts(), ...agent.intrusions()]).toEqual([]);
  };
  const expectLeftAlone = async (state, detail = /./) => {
    await expectNoText(state, detail);
    expect(await runtime.start(CLAUDE)).toMatchObject({ outcome: "present", agent: { state } });
  };
  const openOther = () => agent.tmux("new-session", "-d", "-s", "other", "sh");
  return { bot, agent, runtime, expectNoText, expectLeftAlone, openOther };
}

async function launched() {
  const tools = setUp();
  await tools.agent.launch();
  await tools.runtime.reaches("idle");
  return tools;
}

describe("a prompt", () => {
  test("arrives verbatim, and leaves the operator's buffers as they were", async () => {
    const { agent, runtime } = await launched();
    await agent.tmux("set-buffer", "copied");
    const texts = [
      '-n "it\'s" #{pane_id} #(id) $HOME ünï;',
      "one\n\n\ttwo ❯\nEnter",
      "wraps ".repeat(40),
      "x".repeat(30_000),
    ];
    for (const text of texts) {
      await runtime.reaches("idle");
      expect(await runtime.prompt(text)).toEqual({ outcome: "started" });
    }
    expect(agent.prompts()).toEqual(texts);
    expect(await agent.tmux("list-buffers", "-F", "#{buffer_sample}")).toBe("copied");
    expect(await runtime.prompt("a\u001b[201~\r")).toMatchObject({ outcome: "refused" });
  });

  test("reaches only the agent when panes are synchronized and another has the focus", async () => {
    const { bot, agent, runtime } = await launched();
    await agent.tmux("split-window", "-t", "=ops:", "sh", "-c", "head -n 1 >heard");
    await agent.tmux("set-option", "-w", "-t", "=ops:", "synchronize-panes", "on");
    expect(await runtime.prompt("Go.")).toEqual({ outcome: "started" });
    await agent.tmux("send-keys", "-t", "=ops:", "first", "Enter");
    expect(await until("the other pane has read a line", () => bot.read("heard"))).toBe("first\n");
  });

  test("gets no Enter when a dialog opens under it", async () => {
    const { agent, runtime } = await launched();
    agent.setMode("dialog-on-paste");
    expect(await runtime.prompt("Go.")).toEqual({
      outcome: "unconfirmed",
      detail: expect.stringMatching(/not sent.*dialog/),
    });
    await agent.type("!");
    await until("a later key has arrived", () => agent.intrusions().includes("!"));
    expect(agent.intrusions()).toEqual(["Go.", "!"]);
  });

  test("that stays in the box is unconfirmed", async () => {
    const { bot, agent, runtime } = await launched();
    agent.setMode("deaf");
    expect(await tmuxAdapter(bot, { turn: 1000 }).prompt("Go.")).toMatchObject({ outcome: "unconfirmed" });
    await runtime.reaches("draft");
  });
});

describe("nothing is typed or started", () => {
  test("while the agent works, asks, starts or holds a draft", async () => {
    const { agent, expectLeftAlone } = await launched();
    for (const [mode, state] of Object.entries({ working: "working", dialog: "dialog", blank: "launching" })) {
      agent.setMode(mode);
      await expectLeftAlone(state);
    }
    agent.setMode("");
    await agent.type("half typed");
    await expectLeftAlone("draft");
  });

  test("in copy mode, beside a second agent, or when the agent is suspended", async () => {
    const { agent, expectLeftAlone } = await launched();
    await agent.tmux("copy-mode", "-t", "=ops:");
    await expectLeftAlone("unknown", /copy mode/);
    await agent.tmux("send-keys", "-X", "-t", "=ops:", "cancel");
    await agent.kill("STOP");
    await expectLeftAlone("unknown", /suspended/);
    await agent.tmux("new-window", "-t", "=ops:", "env", "claude");
    await until("the second has launched", () => agent.launches().length === 2);
    await expectLeftAlone("unknown", /pane %0 or %1/);
  });

  test("when a child of the agent reads the terminal, as its editor does", async () => {
    const { bot, agent, runtime } = await launched();
    agent.onPrompt('while [ -d .git ] && [ ! -e edit ]; do sleep 0.1; done; cat <"/proc/$CLAUDE_PID/fd/0"');
    await runtime.prompt("Edit.");
    bot.write("edit", "");
    expect((await runtime.reaches("unknown")).detail).toContain("another program in front");
  });

  test("when another program has the pane, with the old box still on screen", async () => {
    const { agent, expectLeftAlone } = setUp();
    await agent.tmux("new-session", "-d", "-s", "ops", "sh", "-c", "claude 2>/dev/null; exec cat");
    await until("the box is drawn", async () => (await agent.screen()).includes("❯"));
    agent.setMode("crash");
    await expectLeftAlone("unknown", /another program/);
    expect(await agent.screen()).toContain("❯");
  });

  test("when the client works in another folder, until one in the checkout joins it", async () => {
    const { bot, agent, runtime, expectLeftAlone } = setUp();
    await agent.tmux("new-session", "-d", "-s", "ops", "-c", bot.scratch, "env", "claude");
    await until("it has launched", () => agent.launches().length === 1);
    await expectLeftAlone("unknown", /another folder/);
    await agent.tmux("new-window", "-t", "=ops:", "-c", bot.root, "env", "claude");
    await runtime.reaches("idle", /pane %1/);
  });

  test("when the agent lives on in a renamed session, or behind a lost socket", async () => {
    const { agent, expectLeftAlone } = await launched();
    await agent.tmux("rename-session", "-t", "=ops", "mine");
    await expectLeftAlone("unknown", /no session.*still running/);
    const socket = await agent.tmux("display-message", "-p", "#{socket_path}");
    renameSync(socket, `${socket}.lost`);
    onTestFinished(() => renameSync(`${socket}.lost`, socket));
    await expectLeftAlone("unknown", /not running.*still running/);
  });
});

test("only the bot's server, and the session with its exact name, count", async () => {
  const { bot, agent, runtime, expectNoText } = setUp();
  const elsewhere = await launched();
  vi.stubEnv("TMUX", `${await elsewhere.agent.tmux("display-message", "-p", "#{socket_path}")},1,0`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await runtime.look()).toEqual({ state: "down", detail: expect.stringContaining(bot.env.TMUX_TMPDIR) });
  await agent.tmux("new-session", "-d", "-s", "ops-two", "-n", "ops", "env", "claude");
  await expectNoText("gone");
});

describe("a start", () => {
  test("leaves a dead agent's shell alone, and resumes in a new window", async () => {
    const { bot, agent, runtime, expectNoText } = setUp({ folder: "a #{b} $c;", loop: { autocompact: "300k" } });
    await agent.launch();
    await agent.kill();
    await expectNoText("gone");
    await agent.type("rm half-typed");
    const args = ["--note", "a b;", ";", "\\;", "#{pane_id} $HOME", ""];
    const started = await runtime.start({ kind: "claude", args, session: "s-1" });
    expect(started).toMatchObject({ outcome: "started", agent: { state: "idle" } });
    const env = { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "300000", PATH: bot.env.PATH };
    expect(agent.launches()).toMatchObject([{}, { argv: ["--resume", "s-1", ...args], cwd: bot.root, env }]);
    expect(await agent.screen()).toContain("rm half-typed");
    expect(agent.prompts()).toEqual([]);
  });

  test("gives an agent that takes a prompt, despite an error and destroy-unattached in tmux.conf", async () => {
    const { bot, agent, runtime } = setUp();
    bot.write("tmux.conf", "set -g exit-empty off\nset -g status-utf8 on\nset -g destroy-unattached on\n");
    await agent.tmux("-f", bot.path("tmux.conf"), "start-server");
    expect(await runtime.start(CLAUDE)).toMatchObject({ outcome: "started", agent: { state: "idle" } });
    expect(await agent.tmux("list-panes", "-t", "=ops:", "-F", "#{pane_mode}")).toBe("view-mode");
    expect(await runtime.prompt("one\ntwo")).toEqual({ outcome: "started" });
    expect(agent.prompts()).toEqual(["one\ntwo"]);
  });

  test("says so when the client exits, or stops at a dialog", async () => {
    const { agent, runtime, openOther } = setUp();
    await openOther();
    agent.setMode("no-sessions");
    expect(await runtime.start({ kind: "codex", args: [], session: "s-1" })).toEqual({
      outcome: "started",
      agent: { state: "gone", detail: expect.stringMatching(/codex ended.*codex resume s-1/) },
    });
    expect(agent.launches()).toMatchObject([{ argv: ["resume", "s-1"] }]);
    agent.setMode("dialog");
    expect(await runtime.start(CLAUDE)).toMatchObject({ outcome: "started", agent: { state: "dialog" } });
  });
});

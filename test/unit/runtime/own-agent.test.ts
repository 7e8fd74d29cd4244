import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { herdrRuntime } from "../../../src/runtime/herdr/adapter.ts";
import { makeBot } from "../../support/bot.ts";
import { startFakeHerdr } from "../../support/fake-herdr.js";
import { openedBot, PATIENT, tmuxAdapter } from "../../support/runtime.ts";
import { addTmuxAgent } from "../../support/tmux.ts";

/** Each gives a bot whose agent "ops" is running, and a way to its runtime. */
const HOSTS = {
  async tmux() {
    const bot = makeBot({ runtime: { adapter: "tmux" } });
    await addTmuxAgent(bot).launch();
    await tmuxAdapter(bot).reaches("idle");
    return { bot, runtimeOf: tmuxAdapter };
  },
  async herdr() {
    const bot = makeBot();
    Object.assign(bot.env, { HERDR_SOCKET_PATH: join(bot.scratch, "herdr.sock") });
    const herdr = await startFakeHerdr(join(bot.scratch, "herdr.sock"));
    onTestFinished(() => herdr.close());
    herdr.addAgent({ name: "ops", cwd: bot.root });
    return { bot, runtimeOf: (made) => herdrRuntime(openedBot(made), PATIENT) };
  },
};

describe.each(Object.entries(HOSTS))("under %s", (adapter, host) => {
  test("an agent is followed under its former name, and only its own bot stops it", async () => {
    const { bot, runtimeOf } = await host();
    await runtimeOf(bot).look();
    const twin = { ...makeBot({ runtime: { adapter } }), env: bot.env };
    expect(await runtimeOf(twin).stop()).toMatchObject({ outcome: "left" });

    cpSync(bot.path(".git/opsbot"), twin.path(".git/opsbot"), { recursive: true });
    twin.configure({ runtime: { agent: "copy" } });
    expect(await runtimeOf(twin).look()).toMatchObject({ state: "gone" });

    bot.configure({ runtime: { agent: "night" } });
    const renamed = runtimeOf(bot);
    expect(await renamed.start({ kind: "claude", args: [] })).toMatchObject({
      outcome: "present",
      agent: { state: "idle" },
    });
    expect(await renamed.stop()).toMatchObject({ outcome: "stopped" });
    expect(await renamed.stop()).toMatchObject({ outcome: "absent" });
  });
});

test("a start right after a stop works under tmux, though the pane's shell is slow to come back", async () => {
  const bot = makeBot({ runtime: { adapter: "tmux" } });
  const agent = addTmuxAgent(bot);
  await agent.tmux("new-session", "-d", "-s", "ops", "bash", "--norc");
  await agent.tmux("send-keys", "-t", "=ops:", "claude; sleep 1", "Enter");
  const runtime = tmuxAdapter(bot);
  await runtime.reaches("idle");
  expect(await runtime.stop()).toMatchObject({ outcome: "stopped" });
  expect(await runtime.start({ kind: "claude", args: [] })).toMatchObject({ outcome: "started" });
});

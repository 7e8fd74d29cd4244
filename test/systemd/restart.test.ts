import { expect } from "vitest";
import { launcher } from "../support/bot.ts";
import { ago, logCycle } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { makeTimeline, seconds } from "../support/timeline.ts";
import { addTmuxAgent } from "../support/tmux.ts";
import { until } from "../support/until.ts";

const restart = { kind: "claude", args: ["--verbose"] };

/** A bot whose agent, in real tmux, answers each prompt with a cycle. */
function inTmux(tools, settings) {
  const loop = makeTimeline(tools, { runtime: { adapter: "tmux", restart }, ...settings });
  const { bot } = loop;
  const agent = addTmuxAgent(bot, { ...tools, onPrompt: `'${launcher}' cycle begin >>cycles` });
  const cycled = (count) => until(`cycle ${count} has run`, () => bot.read("cycles").split("\n").length > count);
  return { loop, bot, agent, cycled };
}

systemdTest("in tmux an agent is nudged, restarted with its session, and back after a reboot", async (tools) => {
  const { loop, bot, agent, cycled } = inTmux(tools, {});
  await agent.launch();
  logCycle(bot, 5, { due: ago(3) });
  await loop.install();
  await cycled(1);
  const [{ session }] = agent.launches();
  const resumed = { argv: ["--resume", session, "--verbose"], cwd: bot.root };

  await loop.logs("nudge", "no nudge");
  await agent.kill();
  // Its pane looks vacant only once the shell has taken the terminal back.
  await until("it is started again", async () => {
    await tools.host.systemctl("start", "opsbot-ops-nudge.service");
    return agent.launches().length > 1;
  });
  await cycled(2);
  expect(agent.launches()).toMatchObject([{}, resumed]);
  expect(await agent.tmux("capture-pane", "-p", "-t", "=ops:0")).not.toContain("Run a cycle.");

  await loop.reboot();
  await cycled(3);
  expect(agent.launches()).toMatchObject([{}, resumed, resumed]);
  await loop.hearsNoMore();

  expect(await bot.cli("infra uninstall")).toMatchObject({ code: 0 });
  expect((await bot.cli("start")).stdout).toMatch(/^already there/);
  expect([agent.launches().length, agent.prompts().length, agent.intrusions()]).toEqual([3, 3, []]);
});

systemdTest("an agent that keeps dying is restarted three times, told of twice, and started by hand", async (tools) => {
  const { loop, bot, agent } = inTmux(tools, { liveness: { grace_minutes: seconds(1) } });
  const { systemctl } = tools.host;
  await agent.launch();
  await loop.cycle();
  await loop.install();

  // The jobs take turns, so that their order does not depend on the machine's load.
  await systemctl("stop", "opsbot-ops-nudge.path", "opsbot-ops-nudge.service");
  await loop.cycle(1);
  agent.setMode("crash");
  const [first] = await loop.hears("alert gone");
  expect(first.text).toContain("It is being restarted");

  await systemctl("stop", "opsbot-ops-watchdog.path");
  await systemctl("start", "opsbot-ops-nudge.path");
  await loop.logs("nudge", "no more restarts");
  // A session that could not be resumed is not tried again.
  expect(agent.launches().map(({ argv }) => argv[0])).toEqual([undefined, "--resume", "--verbose", "--verbose"]);
  await systemctl("start", "opsbot-ops-watchdog.path");
  const [second] = await loop.hears("alert restart-limit");
  expect(second).toMatchObject({
    incident: first.incident,
    text: expect.stringMatching(/did not heal by itself[^]*3 restarts.*claude ended/),
  });

  agent.setMode("");
  loop.configure({ cadence: { cap: 2700 } });
  expect(await bot.cli("start")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^started/) });
  expect(await loop.hears("recovery gone")).toMatchObject([{ incident: first.incident }]);
  expect([agent.prompts().length, agent.intrusions()]).toEqual([1, []]);
});

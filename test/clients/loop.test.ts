import { expect } from "vitest";
import { ago, logCycle } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { makeTimeline, seconds } from "../support/timeline.ts";
import { until } from "../support/until.ts";
import { addClient, argumentsOf, BEGIN, hosting } from "./support/client.ts";

/** A bot whose loop stopped minutes ago, with its client idle in tmux. The units are yet to be installed. */
async function stoppedLoop(tools, kind, settings = {}) {
  const loop = makeTimeline(tools, { ...hosting(kind), ...settings });
  const { bot } = loop;
  const client = await addClient(bot, kind, tools);
  await client.launch();
  logCycle(bot, 5, { due: ago(3) });
  const session = () => JSON.parse(bot.read(".git/opsbot/sessions.json")).loop;
  /** The cycles that the agent has run. */
  const cycles = () => bot.jsonl("logs/cycle.jsonl").slice(1);
  const cycled = (count) =>
    until(`cycle ${count} has run, and its turn`, () => cycles().length >= count && session().turn.state === "ended");
  return { loop, bot, client, session, cycles, cycled };
}

const BRISK = { liveness: { grace_minutes: seconds(3) } };

systemdTest("Claude Code is nudged back to a cycle, and after several has one wake armed", async (tools) => {
  const { loop, bot, client, session, cycles, cycled } = await stoppedLoop(tools, "claude");
  await loop.install();
  await cycled(1);
  for (const count of [2, 3]) {
    await loop.run(["nudge", "--now", "--reason", `mail ${count}`]);
    await cycled(count);
  }
  expect(cycles()).toMatchObject([1, 2, 3].map(() => ({ outcome: "nothing-new" })));
  expect(session().armed).toMatchObject({ fresh: true, wakes: [{ prompt: "Run a cycle." }] });
  expect(session().armed.wakes[0].at).toBeGreaterThan(Date.parse(cycles()[2].at));
  expect(session().attended).toBeUndefined();
  expect(await loop.hearsNoMore()).toMatch(/^ok/);
  expect(bot.jsonl("logs/outages.jsonl")).toEqual([]);

  // A second clock does show, so the silence above meant something.
  const yearly = { tool: "CronCreate", input: { cron: "0 0 1 1 *", prompt: "Check the mail.", recurring: true } };
  client.model.steps.push({ tool: "ToolSearch", input: { query: "select:CronCreate" } }, yearly, BEGIN, {
    text: "Set.",
  });
  await loop.run("nudge --now --reason mail");
  await cycled(4);
  loop.configure(BRISK);
  loop.request("watchdog");
  await loop.hears("alert extra-wakes");
});

systemdTest(
  "a draft in Claude Code is reported and left as it is, and the nudge comes once it is cleared",
  async (tools) => {
    const { loop, client, cycled } = await stoppedLoop(tools, "claude", BRISK);
    await client.keys("-l", "half typed");
    await client.shows(/half typed/);
    await loop.install();
    await loop.logs("nudge", "no nudge · draft");
    await loop.hears("alert draft");
    expect(await client.screen()).toMatch(/^❯\shalf typed$/m);
    expect(client.model.requests).toEqual([]);

    await client.keys("C-u");
    await cycled(1);
    await until("the operator hears of the recovery", () => loop.messages().at(-1).event === "recovery");
    expect(JSON.stringify(client.model.requests)).not.toContain("half typed");
  },
);

systemdTest("Claude Code's permission dialog is reported and left unanswered", async (tools) => {
  const { loop, bot, client, cycled } = await stoppedLoop(tools, "claude");
  await loop.install();
  await cycled(1);
  client.model.steps.push({ command: "touch made" });
  await loop.run("nudge --now --reason mail");
  await client.shows(/1\. Yes/);
  const asked = client.model.requests.length;
  // The prompt has had no cycle, so the next would be due as soon as its cooldown is over.
  loop.configure({ liveness: { ...BRISK.liveness, nudge_minutes: seconds(1), wake_cooldown_minutes: seconds(1) } });
  // The watchdog learns of new settings only when it next runs.
  loop.request("watchdog");
  await loop.run("nudge --now --reason more");
  await loop.logs("nudge", "no nudge · dialog");
  await loop.hears("alert dialog");
  expect(await client.screen()).toMatch(/❯ 1\. Yes/);
  expect([bot.exists("made"), client.model.requests.length]).toEqual([false, asked]);
});

for (const kind of ["claude", "codex"]) {
  systemdTest(`a killed ${kind} is restarted with its session, regrounds and cycles`, async (tools) => {
    const runtime = { ...hosting(kind).runtime, restart: { kind, args: argumentsOf(kind) } };
    const { loop, client, session, cycles, cycled } = await stoppedLoop(tools, kind, { runtime });
    await loop.install();
    await cycled(1);
    const before = session();
    const pane = () => client.tmux("list-panes", "-t", "=ops:", "-F", "#{pane_pid}");
    const killed = await pane();
    await client.kill();
    await until("its pane has closed", async () => (await pane()) !== killed);
    loop.request("nudge");
    await cycled(2);

    expect(cycles()).toHaveLength(2);
    expect(session().id).toBe(before.id);
    expect(session().process).not.toBe(before.process);
    // The conversation was resumed, and holds the gate's denial from each launch.
    expect(JSON.stringify(client.model.requests.at(-1)).match(/must read its reground pack/g)).toHaveLength(2);
    expect(await loop.hearsNoMore()).toMatch(/^ok/);
  });
}

systemdTest("Codex, which cannot wake itself, cycles in its sandbox with the nudge as its clock", async (tools) => {
  const { loop, bot, cycles, cycled } = await stoppedLoop(tools, "codex", { ...BRISK, cadence: { cap: 5 } });
  await loop.install();
  await cycled(2);
  const [first, second] = cycles();
  expect([first, second]).toMatchObject([{ outcome: "nothing-new" }, { outcome: "nothing-new" }]);
  expect(Date.parse(second.at)).toBeGreaterThanOrEqual(Date.parse(first.due));
  expect(bot.git("show", "HEAD:logs/cycle.jsonl")).toContain(second.at);
});

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, logCycle } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { makeTimeline, seconds } from "../support/timeline.ts";
import { until } from "../support/until.ts";
import { addClient, hosting } from "./support/client.ts";

const DRAFT = /^[❯›]\shalf typed$/m;

/** A bot whose client has run one cycle, and then had a draft left in it. */
async function leftDraft(tools, kind, userSettings = {}) {
  const loop = makeTimeline(tools, hosting(kind));
  const { bot } = loop;
  const client = await addClient(bot, kind, tools);
  mkdirSync(join(bot.env.HOME, ".claude"), { recursive: true });
  writeFileSync(join(bot.env.HOME, ".claude/settings.json"), JSON.stringify(userSettings));
  await client.launch();
  logCycle(bot, 5, { due: ago(3) });
  const session = () => JSON.parse(bot.read(".git/opsbot/sessions.json")).loop;
  const cycles = () => bot.jsonl("logs/cycle.jsonl").slice(1);
  const cycled = (count) =>
    until(`cycle ${count} has run, and its turn`, () => cycles().length >= count && session().turn.state === "ended");
  await loop.install();
  await cycled(1);
  await client.keys("-l", "half typed");
  await client.shows(DRAFT);
  const pane = (format) => client.tmux("list-panes", "-t", "=ops:", "-F", format);
  /** Dates the last key back, which saves waiting for a grace period. */
  const leave = async () => tools.host.run("touch", ["-a", "-d", "1 hour ago", await pane("#{pane_tty}")]);
  return { loop, client, session, cycles, cycled, pane, leave };
}

for (const kind of ["claude", "codex"]) {
  systemdTest(`${kind} cycles past a left draft and in copy mode, and both stay as they were`, async (tools) => {
    const { loop, client, session, cycles, cycled, pane, leave } = await leftDraft(tools, kind);
    await loop.run("nudge --now --reason mail");
    await loop.logs("nudge", "someone has just typed there");
    expect(cycles()).toHaveLength(1);
    await leave();
    await cycled(2);

    await client.tmux("copy-mode", "-t", "=ops:");
    await loop.run("nudge --now --reason more");
    await cycled(3);
    expect(await pane("#{pane_in_mode}")).toBe("1");
    await client.shows(DRAFT);

    expect(cycles()).toMatchObject([1, 2, 3].map(() => ({ outcome: "nothing-new" })));
    expect(JSON.stringify(client.model.requests)).not.toContain("half typed");
    expect(session().attended).toBeUndefined();
    if (kind === "claude") expect(session().armed).toMatchObject({ fresh: true, wakes: [{ prompt: "Run a cycle." }] });
    expect(await loop.hearsNoMore()).toMatch(/^ok/);
  });
}

systemdTest(
  "Claude Code gets no message that it would hold behind a dialog, and the operator is told",
  async (tools) => {
    const { loop, client, cycles, cycled, leave } = await leftDraft(tools, "claude", { crossSessionInbound: "hold" });
    await leave();
    loop.configure({ liveness: { grace_minutes: seconds(3), nudge_minutes: seconds(1) } });
    // A start would only join a run that has read the old settings.
    for (const job of ["watchdog", "nudge"]) loop.request(job);
    const [alert] = await loop.hears("alert draft");
    expect(JSON.stringify(alert)).toContain("its inbox cannot be used, since its crossSessionInbound");
    expect(await client.screen()).not.toContain("Deliver this message");
    expect(cycles()).toHaveLength(1);

    await client.keys("C-u");
    await cycled(2);
  },
);

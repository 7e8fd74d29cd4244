import { expect } from "vitest";
import { systemdTest } from "../support/systemd.ts";
import { seconds, startTimeline } from "../support/timeline.ts";
import { until } from "../support/until.ts";

// The grace period keeps its default of 2 minutes here, so no nudge can pass for a wake.

systemdTest("a wake that cannot be delivered is kept until it can, and many make one prompt", async (tools) => {
  const loop = await startTimeline(tools);
  const set = (fields) => () => Object.assign(loop.agent, fields);
  const obstacles = {
    working: [set({ status: "working" }), set({ status: "idle" })],
    draft: [set({ draft: "half a thought" }), set({ draft: "" })],
    down: [() => loop.herdr.close(), loop.reconnect],
    locked: [() => loop.openCycle(), () => loop.run("lock release")],
  };
  let count = 0;
  for (const [reason, [block, clear]] of Object.entries(obstacles)) {
    await block();
    for (const which of count === 0 ? ["first", "second"] : ["only"]) {
      // Its look is a quick one, and gives up on a busy machine. The unit's look, below, does not.
      const kept = new RegExp(`· (${reason}|unreachable) ·.*the wake is kept$`);
      expect(await loop.run(`nudge --now --reason ${which}`)).toMatch(kept);
    }
    await loop.logs("nudge", `no nudge · ${reason}`);
    expect(loop.prompts).toHaveLength(count);
    await clear();
    await loop.prompted(++count);
    if (reason !== "locked") await loop.cycle();
  }

  // The last prompt is unanswered, and the next must wait for the cooldown.
  expect(await loop.run("nudge --now")).toMatch(/· cooldown ·.*the wake is kept$/);
  loop.configure({ liveness: { wake_cooldown_minutes: seconds(2.5) } });
  loop.request("nudge");
  await loop.prompted(++count);
  await until("nothing stays resident", async () => !(await tools.host.systemctl("list-units", "-q", "*-wake-*")));
  expect([loop.prompts.length, loop.messages()]).toEqual([count, []]);
});

systemdTest("a wake is answered by the next check or by next 0, up to the hour's limit", async (tools) => {
  const loop = await startTimeline(tools, { liveness: { max_wakes_per_hour: 2 } });
  loop.agent.status = "working";
  await loop.run("nudge --now");
  await loop.openCycle();
  await loop.run("nudge --now --reason chatty");
  expect(await loop.endCycle()).toMatch(/next 0 arrived$/);
  expect(await loop.cycle()).toMatch(/next [1-9]/);
  loop.agent.status = "idle";
  expect(await loop.run("nudge")).toMatch(/^no nudge · active/);
  expect(loop.prompts).toEqual([]);

  await loop.run("nudge --now --reason chatty");
  await loop.prompted(1);
  await loop.openCycle();
  await loop.run("nudge --now --reason chatty");
  expect(await loop.endCycle()).toMatch(/next [1-9]/);
  expect(await loop.run("nudge --now --reason chatty")).toMatch(/· wake-limit ·.*the wake is kept$/);
  const [alert] = await loop.hears("alert wake-limit");
  expect(alert.text).toContain('2 wakes in an hour, most from "chatty"');
  expect(loop.prompts).toHaveLength(1);

  // The limit does not hold back the nudge of an overdue loop.
  loop.configure({ liveness: { nudge_minutes: seconds(2) } });
  loop.request("nudge");
  await loop.prompted(2);
});

import { expect } from "vitest";
import { systemdTest } from "../support/systemd.ts";
import { promised, seconds, startTimeline } from "../support/timeline.ts";

systemdTest("a missed wake earns a nudge after one grace period, and an alert if no cycle follows", async (tools) => {
  const loop = await startTimeline(tools, { liveness: { grace_minutes: seconds(1) } });
  expect(await loop.cycle(2)).toMatch(/next 2 /);
  const due = promised(loop.bot);
  expect(await loop.prompted(1)).toBeGreaterThanOrEqual(due + 1000);

  const [alert] = await loop.hears("alert unanswered");
  expect(alert.text).toMatch(
    /^\[ops] ops on .*: the loop has stopped\nSince: .*\nCause: .*\nTried: 1 prompt.*\nNext: /,
  );

  // A cycle that has only begun proves nothing.
  await loop.openCycle();
  expect(await loop.hearsNoMore()).toMatch(/^incident/);
  loop.configure({ cadence: { cap: 2700 } });
  await loop.endCycle();
  const [recovery] = await loop.hears("recovery unanswered");
  expect(recovery).toMatchObject({ incident: alert.incident, text: expect.stringMatching(/recovered after \d/) });
  expect(await loop.hearsNoMore()).toMatch(/^ok/);
  expect(loop.herdr.submitted).toEqual(["Run a cycle."]);
  expect(loop.bot.jsonl("logs/outages.jsonl")).toMatchObject([{ kind: "stopped" }, { outcome: "outage-end" }]);
});

systemdTest("an extended cycle outlasts the fixed limits, until its own time is up", async (tools) => {
  const loop = await startTimeline(tools);
  await loop.openCycle();
  await loop.run("cycle extend --for 3h");
  const instant = seconds(0.01);
  loop.configure({ lock_max_minutes: instant, liveness: { watchdog_minutes: instant, nudge_minutes: instant } });
  expect(await loop.hearsNoMore()).toMatch(/^ok/);
  expect(await loop.run("nudge")).toMatch(/^no nudge · locked/);

  const { until } = JSON.parse(await loop.run("cycle extend --for 2s --json"));
  expect(await loop.prompted(1)).toBeGreaterThanOrEqual(Date.parse(until));
  const [alert] = await loop.hears("alert (silent|unanswered)");
  expect(alert.text).toContain("the last cycle never ended");
});

systemdTest("after a reboot the loop is nudged first, and has five grace periods before an alert", async (tools) => {
  const loop = await startTimeline(tools);
  // The host was down for longer than the watchdog's limit.
  await loop.reboot(() => loop.configure({ liveness: { watchdog_minutes: seconds(0.01) } }));
  await loop.prompted(1);
  expect(await loop.hearsNoMore()).toMatch(/^watching/);

  let down = 0;
  await loop.reboot(() => {
    loop.configure({ liveness: { grace_minutes: seconds(0.8) } });
    down = Date.now();
  });
  await loop.prompted(2);
  await loop.hears("alert (silent|unanswered)");
  expect(Date.now()).toBeGreaterThanOrEqual(down + 5 * 800);
});

systemdTest("a pause silences everything, survives a reboot, expires, and is no outage", async (tools) => {
  const loop = await startTimeline(tools);
  await loop.run("pause --reason moving");
  await loop.run("nudge --now");
  await loop.reboot(() => loop.configure({ liveness: { watchdog_minutes: seconds(0.01) } }));
  await loop.logs("nudge", "paused until resumed (moving)");
  expect(await loop.run("cycle begin", 30)).toContain("paused until resumed (moving)");
  expect(await loop.hearsNoMore()).toMatch(/^paused/);
  expect(loop.prompts).toEqual([]);

  loop.configure({ liveness: { watchdog_minutes: 60 } });
  const { until } = JSON.parse(await loop.run("pause --for 2s --json"));
  expect(await loop.prompted(1)).toBeGreaterThanOrEqual(Date.parse(until));
  await loop.cycle();

  await loop.run("pause");
  expect(await loop.run("nudge --now")).toMatch(/paused.*the wake is kept/);
  await loop.run("resume");
  await loop.prompted(2);
  await loop.hearsNoMore();
  expect(loop.bot.read("logs/outages.jsonl")).toBe("");
});

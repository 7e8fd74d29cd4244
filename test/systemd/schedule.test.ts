import { expect } from "vitest";
import { MINUTE, SECOND, stamp } from "../../src/system/time.ts";
import { systemdTest } from "../support/systemd.ts";
import { seconds, startTimeline } from "../support/timeline.ts";
import { until } from "../support/until.ts";

// Cron counts in minutes, so each of these waits for a full one.
for (const clock of ["agent", "systemd"]) {
  systemdTest(`under the ${clock} clock, an occurrence prompts on time, and is told of if not done`, async (tools) => {
    const loop = await startTimeline(tools, { loop: { prompt: "Run a cycle.", clock } });
    const at = Math.ceil((Date.now() + 10 * SECOND) / MINUTE) * MINUTE;
    const cron = `${new Date(at).getUTCMinutes()} * * * *`;
    loop.configure({ schedule: { report: { cron, text: "Post the summary.", within_minutes: seconds(12) } } });
    await loop.run("watchdog");
    await until("the time has come", () => Date.now() >= at, 80 * SECOND);

    // No other timer is due for minutes, so only the occurrence can have brought this prompt.
    expect(await loop.prompted(1)).toBeGreaterThanOrEqual(at);
    const [alert] = await loop.hears("alert schedule-missed");
    expect(alert.text).toContain(clock === "agent" ? "no check has made its item" : "its item is not yet shown");
    const digest = await loop.run("cycle begin", 10);
    expect(digest).toContain(`key schedule:report:${stamp(at)}`);
    expect(digest).not.toContain("late");
    await loop.endCycle();
    await loop.hears("recovery schedule-missed");
    expect(loop.prompts).toHaveLength(1);
  });
}

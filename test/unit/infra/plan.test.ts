import { expect, test } from "vitest";
import { renderUnit } from "../../../src/infra/plan/render.ts";
import { planUnits } from "../../../src/infra/plan/units.ts";
import { openBot } from "../../../src/state/bot/open.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { makeBot } from "../../support/bot.ts";

async function plan(monitors: string[], settings = {}) {
  const bot = makeBot(settings);
  for (const name of monitors) bot.script(`monitor.d/${name}`, "true");
  const { units, problems } = planUnits(await openBot(findRepo(bot.root, { now: Date.now, readOnly: true })));
  const owner = { bot: "ops", root: "/srv/ops", launcher: "/opt/opsbot-core" };
  return { problems, texts: Object.fromEntries(units.map((unit) => [unit.name, renderUnit(unit, owner, {})])) };
}

test("every oneshot has its time limit", async () => {
  const settings = { scripts: { timeout_seconds: 7 }, monitors: { disk: { timeout_seconds: 0.5 } } };
  const { texts } = await plan(["disk@90sec", "mail.sh@2d", "tail"], settings);

  expect(Object.keys(texts)).toHaveLength(12);
  expect(texts["opsbot-ops-watchdog.service"]).toMatch(/watchdog --unit\n.*\nTimeoutStartSec=134s\n/);
  expect(texts["opsbot-ops-nudge.service"]).toMatch(/nudge --unit\nTimeoutStartSec=3min\n/);
  expect(texts["opsbot-ops-probe-disk.service"]).toContain("TimeoutStartSec=500ms");
  expect(texts["opsbot-ops-probe-disk.service"]).not.toContain("SuccessExitStatus");
  expect(texts["opsbot-ops-probe-mail.sh.service"]).toContain("TimeoutStartSec=7s");
  expect(texts["opsbot-ops-probe-mail.sh.timer"]).toContain("OnUnitActiveSec=48h");
  expect(texts["opsbot-ops-monitor-tail.service"]).toContain("Restart=always");
});

test.each([
  [60, "5s", "1h"],
  [7, "5s", "7min"],
  [0.005, "300ms", "300ms"],
  [1e-9, "1ms", "1ms"],
])("an interval of %s minutes first fires after %s, then every %s", async (interval_minutes, first, period) => {
  const { texts } = await plan([], { liveness: { interval_minutes } });
  expect(texts["opsbot-ops-nudge.timer"]).toContain(`OnActiveSec=${first}\nOnUnitActiveSec=${period}\n`);
});

test("monitors that cannot become units are named, and the others are still planned", async () => {
  const { problems, texts } = await plan(["a@0s", "b@5m.sh", "c@", "d e", "-f", "g@1m", "g@5m", "é"]);

  expect(problems).toEqual([
    expect.stringMatching(/-f: a name is/),
    expect.stringMatching(/a@0s: "0s" is not a positive whole number/),
    expect.stringMatching(/b@5m.sh: "5m.sh" is not/),
    expect.stringMatching(/c@: "" is not/),
    expect.stringMatching(/d e: a name is/),
    expect.stringMatching(/g@5m: it and g@1m would both be opsbot-ops-probe-g.service/),
    expect.stringMatching(/é: a name is/),
  ]);
  expect(Object.keys(texts)).toHaveLength(9);
});

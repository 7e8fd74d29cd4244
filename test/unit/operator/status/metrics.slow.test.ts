import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../../support/bot.ts";
import { START } from "../../../support/clocked-bot.ts";
import { promtool } from "../../../support/promtool.ts";
import { watchedBot } from "../../../support/watched-bot.ts";

const RULES = join(packageRoot, "templates/prometheus/opsbot.rules.yml");

test("a bot's metrics pass promtool, and include all that the rules read", async ({ skip }) => {
  const bot = await watchedBot();
  bot.script("monitor.d/disk@5m", "true");
  const { text } = await bot.call("status --prometheus");
  expect(text).toContain(`opsbot_last_cycle_timestamp_seconds{bot="ops"} ${START / 1000}\n`);
  expect(text).toContain('opsbot_monitor_up{bot="ops",monitor="disk@5m"} 1');
  const expressions = readFileSync(RULES, "utf8").match(/expr: .*/g) ?? [];
  for (const [name] of expressions.join().matchAll(/opsbot_\w+/g)) expect(text).toContain(`\n${name}{`);
  expect(promtool(skip, ["check", "metrics"], `${text}\n`)).toEqual({ code: 0, said: "" });
});

test("each alert rule fires when it should, and not before", ({ skip }) => {
  const { code, said } = promtool(skip, ["test", "rules", join(import.meta.dirname, "metrics-rules.yml")]);
  expect(code, said).toBe(0);
});

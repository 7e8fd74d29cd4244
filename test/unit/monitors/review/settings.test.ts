import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isAllowed, settingsFor } from "../../../../monitors/review/settings.ts";
import { scratchFolder } from "../../../support/bot.ts";

test("outside a bot the defaults hold, and an empty variable is not set", () => {
  expect(settingsFor(undefined, { OVERWATCH_BACKEND: " ", ANTHROPIC_API_KEY: "" })).toMatchObject({
    min_turns: 5,
    max_turns: 15,
    every_turns: 10,
    smart_trigger: true,
    recent_exchanges: 20,
    pending_ttl_hours: 72,
    max_per_day: 20,
    allowed_projects: [],
    anthropic: { apiKey: undefined },
  });
});

test("the environment outranks a bot's secrets, which outrank its options", () => {
  const config = scratchFolder();
  vi.stubEnv("XDG_CONFIG_HOME", config);
  onTestFinished(() => void vi.unstubAllEnvs());
  fs.mkdirSync(join(config, "opsbot"));
  const secrets = "ANTHROPIC_API_KEY=stored\nOVERWATCH_REVIEW_MODEL=stored\nOVERWATCH_SUMMARY_MODEL=stored\n";
  fs.writeFileSync(join(config, "opsbot/ops.env"), secrets);
  const review = { min_turns: 2, review_model: "option", summary_model: "option" };
  const env = { OVERWATCH_REVIEW_MODEL: "given", OVERWATCH_PENDING_TTL_HOURS: "0", OVERWATCH_ADAPTER: "claude_code" };
  expect(settingsFor({ settings: { name: "ops", monitors: { review } } }, env)).toMatchObject({
    min_turns: 2,
    review_model: "given",
    summary_model: "stored",
    pending_ttl_hours: 0,
    adapter: "claude",
    anthropic: { apiKey: "stored" },
  });
});

test.each([
  ["ADAPTER", "vim"],
  ["BACKEND", "claude"],
  ["CODEX_EXEC_TIMEOUT", "0"],
  ["CODEX_EXEC_TIMEOUT", "5m"],
  ["CODEX_REASONING_EFFORT", 'high"'],
  ["PENDING_TTL_HOURS", "-1"],
  ["STATE_DIR", "state"],
  ["ALLOWED_PROJECTS", "work"],
  ["ALLOWED_PROJECTS", ":"],
])("OVERWATCH_%s=%s is refused by name", (name, value) => {
  expect(() => settingsFor(undefined, { [`OVERWATCH_${name}`]: value })).toThrow(`OVERWATCH_${name} has "${value}"`);
});

test("a project is allowed by its real path", () => {
  const top = scratchFolder();
  for (const name of ["app/sub", "app-old"]) fs.mkdirSync(join(top, name), { recursive: true });
  fs.symlinkSync(join(top, "app-old"), join(top, "app/out"));
  fs.symlinkSync(join(top, "app"), join(top, "link"));
  const settings = settingsFor(undefined, { OVERWATCH_ALLOWED_PROJECTS: `${top}/gone:${top}/link/:` });
  const names = ["app", "app/sub", "link", "app-old", "app/out", "."];
  expect(names.filter((name) => isAllowed(settings, join(top, name)))).toEqual(["app", "app/sub", "link"]);
  expect(isAllowed(settingsFor(undefined, {}), top)).toBe(true);
});

import { expect, test } from "vitest";
// It registers the bundled monitors' options.
import { OPTIONS } from "../../../monitors/options.ts";
import { parseSettings } from "../../../src/settings/parse.ts";
import { settingsWarnings } from "../../../src/settings/warnings.ts";
import { BASE_SETTINGS } from "../../support/bot.ts";

const parse = (changes) => parseSettings(JSON.stringify({ ...BASE_SETTINGS, ...changes }), OPTIONS);

test("four keys are enough, and the defaults raise no warning", async () => {
  const { settings } = await parse({});
  expect(settings).toMatchObject({
    timezone: "UTC",
    lock_max_minutes: 60,
    liveness: {
      watchdog_minutes: 60,
      nudge_minutes: 50,
      nudge_cooldown_minutes: 50,
      wake_cooldown_minutes: 10,
      interval_minutes: 10,
    },
    runtime: { adapter: "herdr" },
    scripts: { timeout_seconds: 300 },
    repo_sync: "pull-on-clean",
  });
  expect(settingsWarnings(settings)).toEqual([]);
});

test("comments, fractional minutes and any stream values are accepted", async () => {
  const changes = {
    $schema: "x",
    "//": 1,
    liveness: { "//": 1, watchdog_minutes: 0.05 },
    streams: { a: { b: [null] } },
  };
  expect((await parse(changes)).faults).toBeUndefined();
});

test("every fault is listed at once", async () => {
  expect((await parseSettings('{"cadence":{"hot":3000}}')).faults).toEqual([
    ...["name", "mark", "loop.prompt", "runtime.agent"].map((key) => `${key}: is required`),
    "cadence.hot: 3000 is over cadence.cap (2700)",
  ]);
});

test.each([
  [{ timezon: "UTC" }, 'timezon: unknown key. Did you mean "timezone"?'],
  [{ cadence: { night_hours: { strat: "" } } }, 'cadence.night_hours.strat: unknown key. Did you mean "start"?'],
  [{ monitors: { disk: { timeout: 1 } } }, 'monitors.disk.timeout: unknown key. Did you mean "timeout_seconds"?'],
  [{ name: "Ops" }, "name: must be up to 32"],
  [{ mark: " " }, "mark: must not be empty"],
  [{ timezone: "Mars/Olympus" }, "timezone: must be an IANA zone"],
  [{ timezone: "+02:00" }, "timezone: must be an IANA zone"],
  [{ gate_word: "go" }, "gate_word: must be three or more capital letters"],
  [{ rule_card: "../card" }, "rule_card: must be a path inside"],
  [{ loop: { prompt: "a\rb" } }, "loop.prompt: must hold no control characters"],
  [{ loop: { prompt: "a", autocompact: "lots" } }, "loop.autocompact: must be a number of tokens"],
  [{ cadence: { hot: 1.5 } }, "cadence.hot: must be a whole number, not 1.5"],
  [{ cadence: { cap: 3601 } }, "cadence.cap: must be at most 3600"],
  [{ cadence: { working_hours: { days: [0] } } }, "cadence.working_hours.days.0: must be at least 1"],
  [{ cadence: { night_hours: { end: "7:00" } } }, "cadence.night_hours.end: must be a time"],
  [{ lock_max_minutes: 0 }, "lock_max_minutes: must be more than 0"],
  [{ liveness: { interval_minutes: 61 } }, "liveness.interval_minutes: must be at most 60"],
  [{ liveness: null }, "liveness: must be an object, not null"],
  [{ repo_sync: "pull" }, 'repo_sync: must be "pull-on-clean" or "never-pull"'],
])("%j is refused", async (changes, fault) => {
  expect((await parse(changes)).faults).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ['{\n  "name": "ops"\n  "mark": "x"\n}', "line 3, column 3: not valid JSON (comma expected)"],
  ["{\n  // why\n}", 'write a comment as a "//" key'],
  ["", "line 1, column 1"],
  ["[]", "the file: must be an object"],
])("%j is not settings", async (text, fault) => {
  expect((await parseSettings(text, OPTIONS)).faults).toEqual([expect.stringContaining(fault)]);
});

test.each([
  [{ liveness: { watchdog_minutes: 30 } }, "below cadence.cap"],
  [{ liveness: { nudge_minutes: 5 } }, "a healthy loop will be nudged"],
  [{ liveness: { nudge_minutes: 60 } }, "the alarm comes before"],
  [{ loop: { prompt: "x".repeat(801) } }, "loop.prompt"],
  [{ loop: { prompt: "a\nb\nc\nd" } }, "loop.prompt"],
])("settings that undercut each other are a warning: %#", async (changes, warning) => {
  expect(settingsWarnings((await parse(changes)).settings)).toContainEqual(expect.stringContaining(warning));
});

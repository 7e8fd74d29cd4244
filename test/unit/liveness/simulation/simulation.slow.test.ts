import { beforeAll, describe, expect, test } from "vitest";
import { MINUTE, stamp } from "../../../../src/system/time.ts";
import { fixedLimits } from "./fixed-limits.ts";
import { opsbot } from "./opsbot.ts";
import { DAYS, HAPPENINGS, STALLS, START, scenarioOf, withStalls } from "./scenario.ts";
import { simulate } from "./simulate.ts";
import type { Rule, World } from "./world.ts";

const broken = ({ violations }: World, rule: Rule) =>
  violations.filter((each) => each.rule === rule).map(({ at, what }) => `${stamp(at)} ${what}`);

// In seed 14 a crash loop falls into a chat outage, and in seed 49 a crash into long work.
describe.each([
  ["agent", 1, "with"],
  ["agent", 14, "without"],
  ["agent", 49, "without"],
  ["systemd", 1, "with"],
] as const)("30 days of a busy bot on the clock %s, seed %i, %s stalls and recovery", (clock, seed, stalls) => {
  const recovers = stalls === "with";
  let world: World;
  beforeAll(() => {
    world = simulate(
      recovers ? withStalls(scenarioOf(seed)) : scenarioOf(seed),
      (each) => opsbot(each, recovers),
      clock,
    );
  }, 180_000);

  test.each<[string, Rule]>([
    ["no prompt goes to a busy or blocked agent", "unsafe prompt"],
    ["every wake is delivered within 5 seconds of becoming possible", "lost wake"],
    ["an overdue loop is nudged within 2 seconds", "late nudge"],
    ["a stop that lasts is told in time", "late alert"],
    ["an incident is one alert and one recovery on each channel", "repeated or missing"],
    ["a healthy loop raises no alert", "false alarm"],
    ["no healthy turn is interrupted", "needless interruption"],
  ])("%s", (_, rule) => {
    expect(broken(world, rule)).toEqual([]);
  });

  test("every fault struck, and the hard cases came up", () => {
    const kinds = (happenings) => new Set(happenings.map(({ kind }) => kind));
    const stops = [...world.stops, ...world.checkStops];
    expect(kinds(world.struck)).toEqual(new Set(Object.keys({ ...HAPPENINGS, ...(recovers && STALLS) })));
    expect(kinds(stops.map(({ cause }) => cause))).toEqual(
      new Set([
        "missed wake",
        "failed turn",
        "failed cycle",
        "dialog",
        "draft",
        "crash",
        "crash loop",
        "reboot",
        ...(recovers ? ["hung command", "hung model call", "failing loop", "frozen client", "spoilt session"] : []),
      ]),
    );
    const { next0, ...counts } = world.counts;
    expect(next0 > 10).toBe(clock === "agent");
    for (const [name, count] of Object.entries(counts)) expect(count, name).toBeGreaterThan(10);
    const heard = [...stops, ...world.storms].flatMap((each) => each.heard.map(({ text }) => text)).join("\n");
    for (const words of ["the loop has stopped", "woken too often", "recovered after"]) expect(heard).toContain(words);
    expect(heard).toContain(clock === "agent" ? "did not heal" : "no longer checked");
  });
});

test("on systemd's clock an idle bot takes one turn a day, however often it is restarted", () => {
  const { happenings } = scenarioOf(1);
  const crashes = happenings.filter(({ kind }) => kind === "crash" || kind === "reboot");
  const world = simulate({ seed: 1, happenings: crashes, arrivals: [] }, opsbot, "systemd");
  expect(world.violations).toEqual([]);
  expect(world.stops.filter(({ ended }) => ended)).toHaveLength(crashes.length);
  expect(world.counts.turns).toBe(DAYS + 1);
});

test("the audit faults fixed limits for what they do not promise", () => {
  const world = simulate(scenarioOf(1), fixedLimits);
  for (const rule of ["lost wake", "late nudge", "late alert", "repeated or missing", "false alarm"] as const)
    expect(broken(world, rule), rule).not.toEqual([]);
  expect(broken(world, "unsafe prompt")).toEqual([]);
});

test.each([
  ["long build", 180, 0],
  ["slow answer", 14, 0],
  ["slow answer", 20, 1],
] as const)("the audit finds that a %s of %i minutes is interrupted %i times", (kind, minutes, times) => {
  const happenings = [{ kind, at: START, lasts: minutes * MINUTE, reaction: 0 }];
  const world = simulate(
    { seed: 1, happenings, arrivals: [{ at: START, work: MINUTE, wakes: true }] },
    opsbot,
    "systemd",
  );
  expect(world.struck).toEqual(happenings);
  expect(broken(world, "needless interruption")).toHaveLength(times);
});

test("a seed gives the same run every time", () => {
  const stops = () => simulate(scenarioOf(2), fixedLimits).stops;
  expect(stops()).toEqual(stops());
});

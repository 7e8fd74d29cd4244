import { expect, test } from "vitest";
import { stepsFor } from "../../../src/infra/install/changes.ts";

const OURS = { text: "new", marker: {} };
const OLDER = { text: "old", marker: {} };
const unit = (kind, file?) => ({ name: "unit", wanted: { unit: { kind }, text: "new" }, file });
const live = (more = {}) => ({
  load: "loaded",
  active: "active",
  sub: "waiting",
  enabled: true,
  hasNextRun: true,
  restarts: 0,
  uptime: 0,
  ...more,
});
const ABSENT = live({ load: "not-found", active: "inactive", enabled: false });

test.each([
  ["a current timer", unit("timer", OURS), live(), []],
  ["a oneshot between its runs", unit("job", OURS), live({ active: "inactive", enabled: false }), []],
  ["a leftover", { name: "unit", file: OURS }, live(), ["remove"]],
  ["a new oneshot", unit("job"), ABSENT, ["create"]],
  ["a new timer", unit("timer"), ABSENT, ["create", "enable", "start"]],
  ["a changed oneshot", unit("job", OLDER), live(), ["update"]],
  ["a changed watcher", unit("watcher", OLDER), live(), ["update", "restart"]],
  ["a timer written by hand", unit("timer", { text: "old" }), live(), ["take over", "enable", "restart"]],
  ["a unit that systemd has not reloaded", unit("timer", OURS), live({ needsReload: true }), ["reload"]],
  ["a disabled timer", unit("timer", OURS), live({ enabled: false }), ["enable"]],
  ["a stopped timer", unit("timer", OURS), live({ active: "inactive" }), ["start"]],
  ["a timer with no next run", unit("timer", OURS), live({ hasNextRun: false }), ["restart"]],
  ["a failed probe", unit("probe", OURS), live({ active: "failed" }), ["reset"]],
  ["a failed path unit", unit("path", OURS), live({ active: "failed" }), ["reset", "start"]],
  ["a watcher in a restart loop", unit("watcher", OURS), live({ restarts: 3 }), ["reset", "restart"]],
  ["a current file, without systemd", unit("timer", OURS), undefined, []],
  ["a changed file, without systemd", unit("timer", OLDER), undefined, ["update"]],
])("%s", (_, entry, state, steps) => expect(stepsFor(entry, state, false)).toEqual(steps));

test.each([
  ["timer", ["reload", "enable", "restart"]],
  ["job", ["reload"]],
])("a %s that an interrupted install wrote", (kind, steps) => {
  expect(stepsFor(unit(kind, OURS), live(), true)).toEqual(steps);
});

import type { Facts, Health } from "../../src/liveness/facts.ts";
import { settingsSchema } from "../../src/settings/schema.ts";
import { NO_WAKES } from "../../src/state/wakes.ts";
import { MINUTE } from "../../src/system/time.ts";

export const NOW = Date.parse("2030-01-15T12:00:00Z");

/** The time so many minutes from now. */
export const at = (minutes: number) => NOW + minutes * MINUTE;

const LIMITS = {
  grace_minutes: 2,
  nudge_minutes: 50,
  watchdog_minutes: 60,
  nudge_cooldown_minutes: 30,
  wake_cooldown_minutes: 5,
  max_wakes_per_hour: 2,
  failing_minutes: 20,
};

export function settingsWith({ liveness = {}, runtime = {} } = {}) {
  return settingsSchema.parse({
    name: "ops",
    mark: "[ops]",
    loop: { prompt: "cycle" },
    lock_max_minutes: 45,
    liveness: { ...LIMITS, ...liveness },
    runtime: { agent: "ops", ...runtime },
  });
}

/** A healthy loop, whose last cycle was a minute ago and promised a wake in ten. */
export function factsWith(changes: Partial<Facts> = {}): Facts {
  return {
    settings: settingsWith(),
    host: "host",
    command: "opsbot-core",
    last: { at: at(-1), dueAt: at(10) },
    completedAt: at(-1),
    cycles: 1,
    agentAlive: false,
    unanswered: [],
    wakes: NO_WAKES,
    pause: null,
    restarts: { times: [] },
    ...changes,
  };
}

export function healthWith(changes: Partial<Health> = {}): Health {
  return { parked: [], inputs: [], units: [], channels: ["chat"], ...changes };
}

/** A loop whose promised wake was ten minutes ago. */
export const OVERDUE = { last: { at: at(-20), dueAt: at(-10) }, completedAt: at(-20) };

export const agentThatIs = (state, more = {}) => ({ state, detail: `the agent is ${state}`, ...more });
export const lockWith = (more = {}) => ({ pid: "7", session: "s", started: at(-5), agent: "alive", ...more });
export const promptAt = (minutes, kind = "nudge") => ({ at: at(minutes), kind, cycle: 1, confirmed: true });
export const failedTurn = (more = {}) => ({
  id: "s",
  failure: { kind: "failed-turn", said: "500", at: at(-1), first: at(-1), times: 1, ...more },
});

/** On systemd's clock: ten hours asleep, checked five minutes ago, with the next check in five. */
export function asleep(changes = {}, { loop = {}, runtime = {} } = {}) {
  const settings = settingsWith({ runtime });
  return {
    settings: { ...settings, loop: { ...settings.loop, clock: "systemd" as const, ...loop } },
    last: { at: at(-600) },
    completedAt: at(-600),
    lastCheck: { at: at(-5), dueAt: at(5) },
    ...changes,
  };
}

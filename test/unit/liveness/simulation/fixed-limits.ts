import { MINUTE } from "../../../../src/system/time.ts";
import { launch, livePid, prompt } from "./agent.ts";
import { send } from "./operator.ts";
import { START } from "./scenario.ts";
import { Unit } from "./unit.ts";
import { CHANNELS, type Policy, SETTINGS, type World } from "./world.ts";

/** The baseline: the same limits on the periodic timers alone, with no promise, kept wake or restart. */
export function fixedLimits(world: World): Policy {
  const { disk, clock } = world;
  const { liveness } = SETTINGS;
  const prompted = { nudge: { at: 0, cycle: -1 }, wake: { at: 0, cycle: -1 } };
  const units = [new Unit(clock, nudge), new Unit(clock, watchdog)];
  /** The last complete cycle before the outage that the operator was told of. */
  let told: number | undefined;

  return {
    boot: () => units.forEach((unit) => unit.boot()),
    shutDown: () => units.forEach((unit) => unit.shutDown()),
    wake: () => promptIfFree("wake", liveness.wake_cooldown_minutes),
    requestRun() {},
    beginsAgain: () => false,
    start: () => void launch(world),
  };

  function minutesSince(time = START): number {
    return (clock.now - time) / MINUTE;
  }

  function nudge(): void {
    if (minutesSince(disk.last?.at) >= liveness.nudge_minutes) promptIfFree("nudge", liveness.nudge_cooldown_minutes);
  }

  function promptIfFree(kind: "nudge" | "wake", cooldown: number): void {
    const locked =
      disk.lock && disk.pid === livePid(world) && minutesSince(disk.lock.started) < SETTINGS.lock_max_minutes;
    const cooling = prompted[kind].cycle === disk.cycles && minutesSince(prompted[kind].at) < cooldown;
    if (locked || cooling || world.agent.state !== "idle") return;
    prompted[kind] = { at: clock.now, cycle: disk.cycles };
    prompt(world);
  }

  function watchdog(): void {
    const { completedAt = START } = disk;
    if (minutesSince(disk.last?.at) < liveness.watchdog_minutes || told === completedAt) return;
    const alert = {
      event: "alert" as const,
      incident: `${completedAt}`,
      cause: "silent",
      text: "silent",
      at: clock.now,
    };
    if (CHANNELS.filter((channel) => send(world, channel, alert)).length > 0) told = completedAt;
  }
}

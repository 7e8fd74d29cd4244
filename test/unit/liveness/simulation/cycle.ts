import { cadenceDelay } from "../../../../src/settings/cadence.ts";
import { withAnswer } from "../../../../src/state/wakes.ts";
import { MINUTE, SECOND, wholeSeconds } from "../../../../src/system/time.ts";
import type { Steps } from "./clock.ts";
import { resumeWork, SETTINGS, strike, type World } from "./world.ts";

/** What befalls the agent in the middle of its work. Gives false if the turn died. */
type Mishaps = (world: World) => Steps<boolean>;

/** `cycle begin`, the work and `cycle end`. Gives the promised seconds, or nothing if the turn died on the way. */
export function* cycle(world: World, mishaps: Mishaps): Steps<number | undefined> {
  const { disk, clock, agent, policy } = world;
  resumeWork(world);
  agent.alarm?.cancel();
  Object.assign(agent, { rung: false, inCycle: true });
  world.wakeAsked = world.unanswered = undefined;

  const at = wholeSeconds(clock.now);
  const { asked } = disk.wakes;
  const work = world.backlog;
  Object.assign(disk, { cycles: disk.cycles + 1, pid: agent.pid, lock: { started: at } });
  yield world.between(SECOND, 8 * SECOND);
  disk.wakes = withAnswer(disk.wakes, asked);
  if (work === 0) return close(world, at, asked);

  Object.assign(disk, { last: { at }, arrival: at });
  policy.requestRun();
  // Work that has piled up is done in one go, which is quicker.
  const span = Math.min(work, 15 * MINUTE);
  yield span / 2;
  if (!(yield* mishaps(world))) return undefined;
  yield span / 2;
  yield* longWork(world, at);
  world.backlog -= work;
  return close(world, wholeSeconds(clock.now), asked);
}

function* longWork(world: World, started: number): Steps {
  const long = strike(world, "long work");
  if (!long) return;
  world.disk.lock = { started, extendedUntil: world.clock.now + long.lasts + 10 * MINUTE };
  world.policy.requestRun();
  yield long.lasts;
}

function close(world: World, at: number, answered: number): number {
  const { disk, policy } = world;
  const { now } = world.clock;
  const seconds = policy.beginsAgain(answered) ? 0 : cadenceDelay(SETTINGS, disk.arrival, now).seconds;
  const due = wholeSeconds(now + (seconds + 0.5) * SECOND);
  Object.assign(disk, { last: { at, dueAt: due }, completedAt: at, lock: undefined });
  policy.requestRun();

  world.counts.cycles++;
  world.agent.inCycle = false;
  world.workDue = now + seconds * SECOND;
  if (world.stop) world.stop.ended = now;
  world.stop = undefined;
  if (seconds === 0) {
    world.counts.next0++;
    world.urged.push(now);
    world.wakeAsked = undefined;
  }
  return seconds;
}

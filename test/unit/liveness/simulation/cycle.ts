import { cadenceDelay } from "../../../../src/settings/cadence.ts";
import { withAnswer } from "../../../../src/state/wakes.ts";
import { MINUTE, SECOND, wholeSeconds } from "../../../../src/system/time.ts";
import { fallAsleep } from "./checks.ts";
import type { Steps } from "./clock.ts";
import { runCommand } from "./progress.ts";
import { endStop, resumeWork, SETTINGS, strike, type World } from "./world.ts";

/** What befalls the agent in the middle of its work. Gives false if the turn died. */
type Mishaps = (world: World) => Steps<boolean>;

/** `cycle begin`, the work and `cycle end`. Gives the seconds to sleep, or nothing if the turn died on the way. */
export function* cycle(world: World, mishaps: Mishaps): Steps<number | undefined> {
  const { disk, clock, agent, policy } = world;
  resumeWork(world);
  agent.alarm?.cancel();
  Object.assign(agent, { rung: false, inCycle: true });
  world.wakeAsked = world.unanswered = undefined;

  const at = wholeSeconds(clock.now);
  const { asked } = disk.wakes;
  const work = [...world.backlog];
  Object.assign(disk, { cycles: disk.cycles + 1, pid: agent.pid, lock: { started: at, beginning: true } });
  for (const item of disk.items) item.cycle = disk.cycles;
  yield* runCommand(world, "cycle begin", world.between(SECOND, 8 * SECOND), "busy");
  disk.wakes = withAnswer(disk.wakes, asked);
  if (work.length === 0) return close(world, at, asked);

  Object.assign(disk, { last: { at }, arrival: at, lock: { started: at } });
  policy.requestRun();
  // Work that has piled up is done in one go, which is quicker.
  const span = Math.min(
    work.reduce((total, { takes }) => total + takes, 0),
    15 * MINUTE,
  );
  yield* runCommand(world, "work", span / 2, "busy");
  if (!(yield* mishaps(world))) return undefined;
  yield* runCommand(world, "work", span / 2, "busy");
  yield* longWork(world, at);
  world.backlog = world.backlog.slice(work.length);
  world.waits.push(...work.filter(({ takes }) => takes > 0).map((each) => Math.max(0, at - each.at)));
  return close(world, wholeSeconds(clock.now), asked);
}

function* longWork(world: World, started: number): Steps {
  const long = strike(world, "long work");
  if (!long) return;
  world.disk.lock = { started, extendedUntil: world.clock.now + long.lasts + 10 * MINUTE };
  world.policy.requestRun();
  yield* runCommand(world, "wait for a deployment", long.lasts, "idle");
}

function close(world: World, at: number, answered: number): number {
  Object.assign(world.disk, { last: { at }, completedAt: at, lock: undefined });
  world.policy.requestRun();
  world.counts.cycles++;
  world.agent.inCycle = false;
  endStop(world);
  if (!world.sleeps) return promiseWake(world, at, answered);
  fallAsleep(world);
  return Infinity;
}

function promiseWake(world: World, at: number, answered: number): number {
  const { disk, policy } = world;
  const { now } = world.clock;
  const seconds = policy.beginsAgain(answered) ? 0 : cadenceDelay(SETTINGS, disk.arrival, now).seconds;
  const due = wholeSeconds(now + (seconds + 0.5) * SECOND);
  disk.last = { at, dueAt: due };
  world.workDue = now + seconds * SECOND;
  if (seconds === 0) {
    world.counts.next0++;
    world.urged.push(now);
    world.wakeAsked = undefined;
  }
  return seconds;
}

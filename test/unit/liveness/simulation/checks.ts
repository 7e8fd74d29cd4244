// What systemd's clock adds to the world: items that wait for a cycle, and checks that can stop.

import { DAY } from "../../../../src/system/time.ts";
import { stopLoop, strike, type Trouble, type World } from "./world.ts";

/** An item has been stored for the agent, by `emit` or by a check. */
export function storeItem(world: World): void {
  world.disk.items.push({ opened: world.clock.now });
  if (!world.agent.inCycle) callForCycle(world);
}

/** From now on the agent should be in a cycle. */
export function callForCycle(world: World): void {
  world.workDue = Math.min(world.workDue, world.clock.now);
  const draft = world.agent.state === "draft" && world.struck.findLast(({ kind }) => kind === "draft");
  if (draft) stopLoop(world, draft);
}

/** After a cycle nothing is due until there is work, or a day has passed. */
export function fallAsleep(world: World): void {
  const { clock, disk } = world;
  const cycle = disk.cycles;
  disk.items = disk.items.filter((item) => item.cycle !== cycle);
  world.workDue = disk.items.length > 0 ? clock.now : Infinity;
  clock.at((disk.last?.at ?? clock.now) + DAY, () => disk.cycles === cycle && callForCycle(world));
}

/** Whether a check that has been started runs. A missed wake is here a check that dies, for a moment or until mended. */
export function checkRuns(world: World): boolean {
  const { now } = world.clock;
  const missed = world.checkStop ? undefined : strike(world, "missed wake");
  if (missed) {
    world.checkStop = {
      cause: missed,
      began: Math.min(now, world.disk.lastCheck?.dueAt ?? now),
      downtime: 0,
      heard: [],
    };
    world.checkStops.push(world.checkStop);
    world.checksDownUntil = now + (missed.at % 3 === 0 ? missed.reaction : 0);
  }
  if (now <= world.checksDownUntil) return false;
  if (world.checkStop) endCheckStop(world, world.checkStop);
  return true;
}

function endCheckStop(world: World, stop: Trouble): void {
  const { now } = world.clock;
  Object.assign(stop, { ended: now, stalled: stop.began, downtime: now - stop.began });
  world.checkStop = undefined;
}

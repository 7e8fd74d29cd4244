// The turns that stall, and the healthy ones that could be taken for them.

import { SECOND } from "../../../../src/system/time.ts";
import type { Steps } from "./clock.ts";
import { runCommand } from "./progress.ts";
import type { Happening } from "./scenario.ts";
import { stopLoop, strike, type World } from "./world.ts";

/** What may befall a turn before its cycle begins. */
export function* beforeCycle(world: World): Steps {
  const { agent } = world;
  const fault = strike(world, "hung model call") ?? strike(world, "spoilt session");
  if (fault?.kind === "spoilt session") agent.spoiltBy = fault;
  const cause = fault ?? agent.spoiltBy;
  if (!cause) return;
  getStuck(world, cause);
  yield Infinity;
}

/** What may befall it in the middle of its work. */
export function* duringWork(world: World): Steps {
  const build = strike(world, "long build");
  if (build) return yield* runCommand(world, "make", build.lasts, "busy");
  const answer = strike(world, "slow answer");
  if (answer) return yield answer.lasts;

  const fault = strike(world, "hung command") ?? strike(world, "frozen client") ?? strike(world, "failing loop");
  if (!fault) return;
  getStuck(world, fault);
  if (fault.kind !== "failing loop") yield* runCommand(world, "ssh host", Infinity, "idle");
  for (;;) yield* runCommand(world, "git push", 20 * SECOND, "busy", "failed");
}

export function getStuck(world: World, cause: Happening): void {
  world.agent.stuck = cause.kind;
  stopLoop(world, cause);
}

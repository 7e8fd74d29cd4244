import { DAY, SECOND } from "../../../../src/system/time.ts";
import { beginTurn, kill } from "./agent.ts";
import { judgeDelays, judgeEnding } from "./audit.ts";
import { storeItem } from "./checks.ts";
import type { Steps } from "./clock.ts";
import { DAYS, type Happening, type Scenario, START } from "./scenario.ts";
import { CHANNELS, createWorld, type Policy, stopLoop, type Trouble, type World } from "./world.ts";

/** Runs the scenario, and then a day with nothing new, in which whatever is still open must end. */
export function simulate(
  { seed, happenings, arrivals }: Scenario,
  policy: (world: World) => Policy,
  keeper: "agent" | "systemd" = "agent",
): World {
  const world = createWorld(seed, policy, keeper === "systemd");
  const { clock } = world;
  for (const happening of happenings) clock.at(happening.at, () => inject(world, happening));
  for (const { at, work, wakes } of arrivals) {
    clock.at(at, () => {
      const isEmitted = wakes && world.host.up;
      (world.sleeps && !isEmitted ? world.unread : world.backlog).push({ at, takes: work });
      if (isEmitted) askForWake(world);
    });
  }
  world.policy.boot();
  beginTurn(world);
  clock.runUntil(START + (DAYS + 1) * DAY, () => judgeDelays(world));
  judgeEnding(world);
  return world;
}

function inject(world: World, happening: Happening): void {
  const { clock, agent } = world;
  switch (happening.kind) {
    case "crash":
    case "crash loop":
      agent.broken ||= happening.kind === "crash loop";
      stopLoop(world, happening);
      kill(world, agent.state === "down" ? "down" : "gone");
      break;
    case "reboot":
      clock.spawn(reboot(world, happening));
      break;
    case "chat down":
      for (const channel of CHANNELS.slice(0, happening.at % 2 ? 1 : undefined))
        world.channelDownUntil[channel] = clock.now + happening.lasts;
      break;
    case "chatty monitor":
      clock.spawn(chatter(world, happening));
      break;
    default:
      world.armed.push(happening);
      return;
  }
  world.struck.push(happening);
}

function* reboot(world: World, happening: Happening): Steps {
  world.host.up = false;
  world.policy.shutDown();
  stopLoop(world, happening);
  kill(world, "down");
  yield happening.lasts;
  world.host = { up: true, booted: world.clock.now };
  world.policy.boot();
}

function* chatter(world: World, cause: Happening): Steps {
  const { clock } = world;
  let storm: Trouble | undefined;
  for (; clock.now < cause.at + cause.lasts; yield 20 * SECOND) {
    // On systemd's clock only an item wakes the agent.
    if (world.sleeps && world.host.up) world.backlog.push({ at: clock.now, takes: 0 });
    askForWake(world);
    // A stopped loop is not being woken too often, so a stop cuts the spell in two.
    if (world.stop) storm = undefined;
    else if (storm) storm.ended = clock.now;
    else {
      storm = { cause, began: clock.now, ended: clock.now, downtime: 0, heard: [] };
      world.storms.push(storm);
    }
  }
}

function askForWake(world: World): void {
  if (!world.host.up) return;
  world.counts.wakes++;
  if (world.agent.state !== "idle") world.counts.wakesWhileBusy++;
  world.wakeAsked ??= world.clock.now;
  if (world.sleeps) storeItem(world);
  world.policy.wake();
}

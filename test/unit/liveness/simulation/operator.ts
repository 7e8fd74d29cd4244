import { MINUTE } from "../../../../src/system/time.ts";
import { become, beginTurn, kill, livePid } from "./agent.ts";
import { judgeMessage, type Sent, saysToWait } from "./audit.ts";
import type { Steps } from "./clock.ts";
import type { Trouble, World } from "./world.ts";

/** An escalation script. Gives whether the message got through. */
export function send(world: World, channel: string, message: Sent): boolean {
  if (world.clock.now < (world.channelDownUntil[channel] ?? 0)) {
    world.counts.failedSends++;
    world.sendFailed.set(channel, world.clock.now);
    return false;
  }
  world.sendFailed.delete(channel);
  const trouble = judgeMessage(world, channel, message);
  const isCalled = trouble && trouble === world.stop && message.event === "alert" && !saysToWait(message);
  if (isCalled && !world.operatorComing) {
    world.operatorComing = true;
    world.clock.spawn(attend(world, trouble));
  }
  return true;
}

/** The operator comes only when told, and then stays with it until the loop runs. */
function* attend(world: World, stop: Trouble): Steps {
  const { agent } = world;
  yield stop.cause.reaction;
  for (; world.stop?.heard.length; yield MINUTE) {
    if (!world.host.up) continue;
    agent.broken = false;
    // Whatever has hung the turn, a new client with a new session is rid of it.
    if (agent.stuck && agent.state === "working") {
      kill(world, "gone");
      agent.spoiltBy = undefined;
    }
    if (livePid(world) === undefined) world.policy.start();
    else if (agent.state === "dialog" || agent.state === "draft") become(world, "working");
    else if (agent.state === "idle") beginTurn(world);
  }
  world.operatorComing = false;
}

import type { AgentState } from "../../../../src/runtime/runtime.ts";
import { SECOND } from "../../../../src/system/time.ts";
import { callForCycle } from "./checks.ts";
import type { Steps } from "./clock.ts";
import { cycle } from "./cycle.ts";
import { beforeCycle, duringWork, getStuck } from "./stalls.ts";
import { endStop, resumeWork, stopLoop, strike, violate, type World } from "./world.ts";

/** A policy's keystrokes. Unlike a real runtime this does not look first, so the decision alone must be safe. */
export function prompt(world: World, way: "keys" | "inbox" = "keys"): void {
  const { agent, clock } = world;
  world.counts.prompts++;
  if (agent.state !== "idle" && !(way === "inbox" && agent.state === "draft"))
    return violate(world, "unsafe prompt", `typed while the agent was ${agent.state}`);
  world.urged.push(clock.now);
  world.unanswered = clock.now;
  world.wakeAsked = undefined;
  beginTurn(world);
}

export function beginTurn(world: World): void {
  const { agent, disk, clock } = world;
  agent.activity?.cancel();
  Object.assign(agent, { rung: false, stuck: undefined, transcript: [{ type: "prompt", at: clock.now }] });
  disk.turn = { state: "running", at: clock.now };
  world.counts.turns++;
  occupy(world, "working", turn(world));
}

/** Esc. Gives whether the turn is over. */
export function interrupt(world: World): boolean {
  const { agent } = world;
  if (agent.stuck === "frozen client") return false;
  agent.activity?.cancel();
  Object.assign(agent, { rung: false, stuck: undefined, command: undefined, inCycle: false });
  become(world, world.clock.now < agent.draftUntil ? "draft" : "idle");
  if (agent.state === "draft") agent.activity = world.clock.spawn(rest(world));
  return true;
}

/** Starts the client, and gives how long that takes. */
export function launch(world: World, session: "resumed" | "fresh" = "resumed"): number {
  if (session === "fresh") world.agent.spoiltBy = undefined;
  world.disk.turn = { state: "ended", at: world.clock.now };
  const takes = world.between(5 * SECOND, 30 * SECOND);
  if (livePid(world) !== undefined) violate(world, "unsafe prompt", "started a second agent");
  world.agent.pid++;
  function* starting(): Steps {
    yield takes;
    become(world, world.agent.broken ? "gone" : "idle");
    if (world.sleeps && !world.agent.broken && world.workDue === Infinity) endStop(world);
  }
  occupy(world, "launching", starting());
  return takes + SECOND;
}

export function kill(world: World, state: "gone" | "down"): void {
  const { agent } = world;
  agent.activity?.cancel();
  agent.alarm?.cancel();
  Object.assign(agent, { rung: false, inCycle: false, stuck: undefined, command: undefined, draftUntil: 0 });
  become(world, state);
}

export function livePid({ agent }: World): number | undefined {
  return agent.state === "gone" || agent.state === "down" ? undefined : agent.pid;
}

export function become(world: World, state: AgentState): void {
  Object.assign(world.agent, { state, since: world.clock.now });
  if (state === "idle" && world.agent.rung) beginTurn(world);
}

function occupy(world: World, state: AgentState, steps: Steps): void {
  become(world, state);
  world.agent.activity = world.clock.spawn(steps);
}

function* turn(world: World): Steps {
  let seconds: number | undefined = 0;
  while (seconds === 0) {
    yield world.between(3 * SECOND, 15 * SECOND);
    yield* beforeCycle(world);
    seconds = modelFails(world) ? undefined : yield* cycle(world, mishaps);
  }
  if (seconds !== undefined) {
    if (!world.sleeps) world.agent.alarm = world.clock.at(world.workDue, () => ring(world));
    yield world.between(2 * SECOND, 6 * SECOND);
    const conversation = strike(world, "conversation");
    const draft = conversation ? undefined : strike(world, "draft");
    if (conversation) yield conversation.lasts;
    if (draft) Object.assign(world.agent, { typedAt: world.clock.now, draftUntil: world.clock.now + draft.lasts });
  }
  // A turn that dies in its cycle leaves no sign of its end.
  if (!world.agent.stuck) world.disk.turn = { state: "ended", at: world.clock.now };
  yield* rest(world);
}

function* rest(world: World): Steps {
  const { agent, clock } = world;
  if (clock.now < agent.draftUntil) yield* blocked(world, "draft", agent.draftUntil - clock.now);
  agent.draftUntil = 0;
  become(world, "idle");
}

function modelFails(world: World): boolean {
  const failure = strike(world, "failed turn");
  if (failure) {
    world.modelDownUntil = world.clock.now + failure.lasts;
    stopLoop(world, failure);
    // The stop began with the prompt that came to nothing.
    if (world.sleeps && world.stop) world.stop.began = Math.min(world.stop.began, world.unanswered ?? Infinity);
  }
  return world.clock.now <= world.modelDownUntil;
}

function* mishaps(world: World): Steps<boolean> {
  const failure = strike(world, "failed cycle");
  if (failure) {
    getStuck(world, failure);
    return false;
  }
  yield* duringWork(world);
  const dialog = strike(world, "dialog") ?? strike(world, "brief dialog");
  if (!dialog) return true;
  if (dialog.kind === "dialog") stopLoop(world, dialog);
  yield* blocked(world, "dialog", dialog.kind === "dialog" ? Infinity : dialog.lasts);
  resumeWork(world);
  return true;
}

/** Waits until `lasts` is over, or the operator has cleared the way. */
function* blocked(world: World, state: "dialog" | "draft", lasts: number): Steps {
  const until = world.clock.now + lasts;
  become(world, state);
  if (world.sleeps && world.workDue <= world.clock.now) callForCycle(world);
  while (world.agent.state === state && world.clock.now < until) yield Math.min(10 * SECOND, until - world.clock.now);
  become(world, "working");
}

function ring(world: World): void {
  const { agent } = world;
  if (agent.state === "idle") {
    const missed = strike(world, "missed wake");
    return missed ? stopLoop(world, missed) : beginTurn(world);
  }
  agent.rung = true;
  const draft = agent.state === "draft" && world.struck.findLast(({ kind }) => kind === "draft");
  if (draft) stopLoop(world, draft);
}

// The real decisions, in the thin steps of src/liveness redone for a simulated disk, agent and systemd.

import { dueAt, sendable, settle, textFor, withAttempt } from "../../../../src/alerts/outbox.ts";
import { timelineOf } from "../../../../src/liveness/deadlines.ts";
import type { Facts, Health } from "../../../../src/liveness/facts.ts";
import { decideNudge, isWakeBlocked, type NudgeDecision } from "../../../../src/liveness/nudge/decide.ts";
import type { Recover } from "../../../../src/liveness/recovery/decide.ts";
import { decideWatchdog } from "../../../../src/liveness/watchdog/decide.ts";
import { needsAgentState } from "../../../../src/liveness/watchdog/loop-finding.ts";
import { jobsToMend } from "../../../../src/liveness/watchdog/mend.ts";
import { cadenceDelay } from "../../../../src/settings/cadence.ts";
import type { Settings } from "../../../../src/settings/schema.ts";
import { allowedAt, isWaiting, withDelivery, withRequest } from "../../../../src/state/wakes.ts";
import { MINUTE, SECOND } from "../../../../src/system/time.ts";
import { interrupt, kill, launch, livePid, prompt } from "./agent.ts";
import { checkRuns, storeItem } from "./checks.ts";
import type { Steps, Task } from "./clock.ts";
import { factsFrom } from "./disk.ts";
import { send } from "./operator.ts";
import { withProgress } from "./progress.ts";
import { START_UP, Unit } from "./unit.ts";
import { CHANNELS, type Policy, SETTINGS, violate, type World } from "./world.ts";

const HEALTH: Health = { parked: [], inputs: [], units: [], channels: CHANNELS };
const GRACE = SETTINGS.liveness.grace_minutes * MINUTE;

export function opsbot(world: World, recover = true): Policy {
  const { disk, clock } = world;
  const inForce: Settings = {
    ...SETTINGS,
    runtime: { ...SETTINGS.runtime, recover },
    loop: { ...SETTINGS.loop, clock: world.sleeps ? "systemd" : "agent" },
  };
  const withoutRestart = { ...inForce, runtime: { ...inForce.runtime, restart: undefined, recover: false } };
  const nudgeUnit = new Unit(clock, nudgeAsUnit);
  const watchdogUnit = new Unit(clock, watchAsUnit);
  const checkUnit = new Unit(clock, checkAsUnit, SETTINGS.cadence.cap * SECOND + MINUTE);
  const units = [nudgeUnit, watchdogUnit, ...(world.sleeps ? [checkUnit] : [])];
  const transients = new Map<string, Task>();
  let rebooted = false;

  const requestRun = () => {
    nudgeUnit.requestRun();
    watchdogUnit.requestRun();
  };
  return {
    requestRun,
    boot() {
      for (const unit of units) unit.boot();
    },
    shutDown() {
      for (const unit of units) unit.shutDown();
      for (const task of transients.values()) task.cancel();
      transients.clear();
      rebooted = true;
    },
    wake() {
      disk.wakes = withRequest(disk.wakes, { reason: "work", script: "monitor" }, SETTINGS, clock.now);
      if (disk.wakes.limited) watchdogUnit.requestRun();
      if (decideAndPrompt(withoutRestart).action !== "prompt") nudgeUnit.requestRun();
      if (world.sleeps) requestRun();
    },
    beginsAgain(answered) {
      const arrived = disk.wakes.asked > answered && allowedAt(disk.wakes, SETTINGS, clock.now) <= clock.now;
      if (arrived) disk.wakes = withDelivery(disk.wakes, disk.wakes.asked, "wake", clock.now);
      return arrived;
    },
    start: () => startTransient("start", startByHand),
  };

  function stored(settings = inForce): Facts {
    if (rebooted) disk.timeJump = { at: clock.now, kind: "boot" };
    rebooted = false;
    return factsFrom(disk, settings, livePid(world));
  }

  function observe(needsAgent: (facts: Facts) => boolean, settings = inForce): Facts {
    const facts = withProgress(world, stored(settings));
    if (!facts.stall && !needsAgent(facts)) return facts;
    const { state, typedAt } = world.agent;
    const inbox = state === "draft" ? { state: "open" as const, typedAt } : undefined;
    return withProgress(world, {
      ...stored(settings),
      agent: { state, detail: state, atRest: state === "draft" },
      inbox,
    });
  }

  function decideAndPrompt(settings = inForce): NudgeDecision {
    const { now } = clock;
    const facts = observe((blind) => decideNudge(blind, now).action === "look", settings);
    const decision = decideNudge(facts, now);
    if (decision.action !== "prompt") return decision;
    prompt(world, decision.byInbox ? "inbox" : "keys");
    disk.prompts = [
      ...facts.unanswered,
      { at: now, kind: decision.kind, cycle: disk.cycles, confirmed: true, byInbox: decision.byInbox },
    ];
    if (decision.kind === "wake" || isWaiting(disk.wakes))
      disk.wakes = withDelivery(disk.wakes, disk.wakes.asked, decision.kind, now);
    return decision;
  }

  function* nudge(): Steps<NudgeDecision> {
    const decision = decideAndPrompt();
    if (decision.action === "restart") yield* restart([...timelineOf(stored(), clock.now).restarts, clock.now]);
    if (decision.action === "recover") yield* takeStep(decision);
    if (decision.action === "give-up") {
      disk.restarts = { ...disk.restarts, gaveUp: clock.now };
      watchdogUnit.requestRun();
    }
    return decision;
  }

  function* takeStep({ step: name, detail }: Recover): Steps {
    if (!world.agent.stuck) violate(world, "needless interruption", detail);
    const { now } = clock;
    const times = [...timelineOf(stored(), now).restarts, now];
    const hasEnded = name !== "interrupt" || interrupt(world);
    const step = { name, at: now, cycle: disk.cycles, stall: detail, ended: hasEnded ? now : undefined };
    disk.recovery = [...disk.recovery.slice(-9), step];
    disk.restarts = { ...disk.restarts, times };
    watchdogUnit.requestRun();
    if (!hasEnded) return;
    Object.assign(disk, { lock: undefined, turn: { state: "ended", at: now } });
    if (name === "interrupt") return void decideAndPrompt();
    kill(world, "gone");
    yield* restart(times, name === "fresh" ? "fresh" : "resumed");
  }

  function* restart(times: number[], session?: "resumed" | "fresh"): Steps {
    disk.restarts = { times, latest: { at: clock.now, cycle: disk.cycles } };
    yield launch(world, session);
    const then = decideAndPrompt();
    if (then.action === "hold" && then.reason === "asleep") watchdogUnit.requestRun();
  }

  function* startByHand(): Steps {
    if (livePid(world) === undefined) yield* restart([]);
    requestRun();
  }

  function* nudgeAsUnit(): Steps {
    const nudged = yield* nudge();
    const after = nudged.action === "hold" ? nudged : decideNudge(stored(), clock.now);
    if (isWakeBlocked(stored(), clock.now)) startTransient("wake", awaitWake);
    nudgeUnit.arm(after.action === "hold" ? after.nextAt : clock.now + GRACE);
    if (world.sleeps && !isInCycle())
      checkUnit.arm(Math.min(disk.lastCheck?.dueAt ?? 0, (disk.lastCheck?.at ?? 0) + cadence()));
  }

  function isInCycle(): boolean {
    return timelineOf(stored(), clock.now).lock.state === "held";
  }

  function cadence(): number {
    return cadenceDelay(SETTINGS, disk.arrival, clock.now).seconds * SECOND;
  }

  function checkAsUnit(): void {
    if (isInCycle() || !checkRuns(world)) return;
    const { now } = clock;
    const wasLate = now >= (disk.lastCheck?.dueAt ?? 0) + GRACE;
    const found = world.unread.splice(0);
    if (found.length > 0) {
      // Work that waited already has had its prompt.
      if (disk.items.length === 0) world.wakeAsked ??= now;
      world.backlog.push(...found);
      storeItem(world);
      disk.arrival = now;
      requestRun();
    }
    disk.lastCheck = { at: now, dueAt: now + cadence() };
    if (disk.items.length > 0) decideAndPrompt(withoutRestart);
    if (wasLate) watchdogUnit.requestRun();
    checkUnit.arm(disk.lastCheck.dueAt);
  }

  function* awaitWake(): Steps {
    const end = clock.now + 10 * MINUTE;
    for (; clock.now < end && isWakeBlocked(stored(), clock.now); yield SECOND) yield* nudge();
    nudgeUnit.requestRun();
  }

  function watchAsUnit(): void {
    const seen = observe((facts) => needsAgentState(facts, clock.now));
    const decision = decideWatchdog(seen, HEALTH, disk.alerts, clock.now);
    disk.alerts = decision.alerts;
    watchdogUnit.arm(decision.nextAt);
    for (const job of jobsToMend(seen, decision, clock.now)) (job === "check" ? checkUnit : nudgeUnit).requestRun();
    for (const script of decision.send) startTransient(script, () => deliver(script));
  }

  function* deliver(script: string): Steps {
    const due = () => sendable(disk.alerts, false).find((each) => dueAt(each, script, clock.now) <= clock.now);
    for (let message = due(); message; message = due()) {
      const ok = send(world, script, { ...message, text: textFor(message, script) });
      yield START_UP;
      const failure = ok ? undefined : { error: "no answer", permanent: false };
      disk.alerts = settle(withAttempt(disk.alerts, { message, script, failure }, clock.now), CHANNELS, clock.now);
    }
    watchdogUnit.requestRun();
  }

  /** At most one of each name runs at a time. */
  function startTransient(name: string, steps: () => Steps): void {
    function* run(): Steps {
      yield START_UP;
      yield* steps();
      transients.delete(name);
    }
    if (!transients.has(name)) transients.set(name, clock.spawn(run()));
  }
}

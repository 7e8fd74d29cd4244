import type { Activity } from "../../../../src/clients/activity.ts";
import type { AgentState } from "../../../../src/runtime/runtime.ts";
import { settingsSchema } from "../../../../src/settings/schema.ts";
import type { Message } from "../../../../src/state/alerts.ts";
import { Clock, type Task } from "./clock.ts";
import { type Disk, emptyDisk } from "./disk.ts";
import { type Happening, type Kind, randomRange, START } from "./scenario.ts";

/** The defaults, with restarts turned on. */
export const SETTINGS = settingsSchema.parse({
  name: "sim",
  mark: "[sim]",
  loop: { prompt: "Run a cycle." },
  runtime: { agent: "sim", restart: { kind: "claude", args: [] } },
});

export const CHANNELS = ["chat", "mail"];

/** What looks after the loop. */
export interface Policy {
  boot(): void;
  shutDown(): void;
  /** `nudge --now`. */
  wake(): void;
  /** A cycle command has changed the disk. */
  requestRun(): void;
  /** Whether a closing cycle, whose check covered the requests up to `answered`, is told `next 0`. */
  beginsAgain(answered: number): boolean;
  /** The operator starts the agent. */
  start(): void;
}

/** Something that really went wrong, whether or not anyone noticed. */
export interface Trouble {
  cause: Happening;
  began: number;
  /** For a stop, the end of the next complete cycle, or the return of an agent of which nothing is asked. */
  ended?: number;
  /** When work was first held up by it, and for how long in all. */
  stalled?: number;
  downtime: number;
  heard: (Pick<Message, "event" | "incident" | "text"> & { channel: string; at: number })[];
}

export interface Work {
  at: number;
  takes: number;
}

export type Rule =
  | "unsafe prompt"
  | "lost wake"
  | "late nudge"
  | "late alert"
  | "repeated or missing"
  | "false alarm"
  | "needless interruption";

/** The ground truth. A policy learns of it only through `disk` and a look at the agent. */
export interface World {
  /** Whether systemd keeps the time. */
  sleeps: boolean;
  clock: Clock;
  between: (least: number, most: number) => number;
  disk: Disk;
  policy: Policy;
  host: { up: boolean; booted: number };
  agent: {
    state: AgentState;
    since: number;
    pid: number;
    /** What it is doing, and the wake that it has set itself. */
    activity?: Task;
    alarm?: Task;
    /** Its alarm rang while it could not act on it. */
    rung: boolean;
    /** A cycle that it began and has not ended. */
    inCycle: boolean;
    /** It exits as it starts, until the operator mends it. */
    broken: boolean;
    /** The fault from which its turn will never go on. */
    stuck?: Kind;
    /** The fault that hangs every turn of this session. */
    spoiltBy?: Happening;
    /** When text was left in its input box, and until when it stays there, whatever turns run meanwhile. */
    typedAt: number;
    draftUntil: number;
    /** The rows of its latest turn, and the command that it waits for. */
    transcript: Activity[];
    command?: { startedAt: number; load: "busy" | "idle" };
  };
  /** Happenings that wait for their moment, and those that have had it. */
  armed: Happening[];
  struck: Happening[];
  modelDownUntil: number;
  channelDownUntil: Record<string, number>;
  /** When each channel was last tried, if that failed. */
  sendFailed: Map<string, number>;
  checksDownUntil: number;
  /** The work that the next cycle will see, and what only the unit's next check will find. */
  backlog: Work[];
  unread: Work[];
  /** How long each piece of work took from its arrival to the cycle that did it. */
  waits: number[];
  /** From when the loop should be working and is not. */
  workDue: number;
  /** The oldest request for a wake that the agent has not been told of. */
  wakeAsked?: number;
  /** Every prompt and `next 0`, and the last prompt if no cycle has begun since. */
  urged: number[];
  unanswered?: number;
  /** The stop that is going on, all stops, and the chatty monitor's spells. */
  stop?: Trouble;
  stops: Trouble[];
  storms: Trouble[];
  /** The same for the unit's checks, which stop apart from the agent. */
  checkStop?: Trouble;
  checkStops: Trouble[];
  operatorComing: boolean;
  counts: Record<"cycles" | "turns" | "prompts" | "wakes" | "wakesWhileBusy" | "next0" | "failedSends", number>;
  violations: { rule: Rule; at: number; what: string }[];
}

export function createWorld(seed: number, policyFor: (world: World) => Policy, sleeps: boolean): World {
  const bare: Omit<World, "policy"> = {
    sleeps,
    clock: new Clock(START),
    between: randomRange(`world ${seed}`),
    disk: emptyDisk(),
    host: { up: true, booted: START },
    agent: {
      state: "idle",
      since: START,
      pid: 1,
      rung: false,
      inCycle: false,
      broken: false,
      typedAt: 0,
      draftUntil: 0,
      transcript: [],
    },
    armed: [],
    struck: [],
    modelDownUntil: 0,
    channelDownUntil: {},
    sendFailed: new Map(),
    checksDownUntil: 0,
    backlog: [],
    unread: [],
    waits: [],
    workDue: START,
    urged: [],
    stops: [],
    storms: [],
    checkStops: [],
    operatorComing: false,
    counts: { cycles: 0, turns: 0, prompts: 0, wakes: 0, wakesWhileBusy: 0, next0: 0, failedSends: 0 },
    violations: [],
  };
  const world = bare as World;
  world.policy = policyFor(world);
  return world;
}

/** Takes an armed happening of this kind, if there is one. */
export function strike(world: World, kind: Kind): Happening | undefined {
  const happening = world.armed.find((each) => each.kind === kind);
  if (!happening) return undefined;
  world.armed = world.armed.filter((each) => each !== happening);
  world.struck.push(happening);
  return happening;
}

/** A second fault before the loop has recovered belongs to the same stop. */
export function stopLoop(world: World, cause: Happening): void {
  const { now } = world.clock;
  // A sleeping agent holds no work up.
  if (world.workDue === Infinity && (!world.sleeps || world.agent.inCycle)) world.workDue = now;
  if (world.stop) return;
  world.stop = { cause, began: now, downtime: 0, heard: [] };
  world.stops.push(world.stop);
}

export function endStop(world: World): void {
  if (world.stop) world.stop.ended = world.clock.now;
  world.stop = undefined;
}

export function resumeWork(world: World): void {
  const { stop, workDue, clock } = world;
  if (stop && workDue < clock.now) {
    stop.stalled ??= workDue;
    stop.downtime += clock.now - workDue;
  }
  world.workDue = Infinity;
}

export function violate(world: World, rule: Rule, what: string): void {
  world.violations.push({ rule, at: world.clock.now, what });
}

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { readText } from "../../src/monitor-api.ts";
import type { AgentContext, BriefedAgent, Config, ControlLoopRunResult, RunLog, Sandbox, Signal } from "./contracts.ts";
import { describe, idOf, without } from "./run/signals.ts";

export interface ActuatorInput<T = unknown> {
  /** Those that were picked. */
  signals: Signal<T>[];
  /** All that the sensor found, the claimed and unpicked too. */
  sensed: Signal<T>[];
  sandbox: Sandbox;
  /** For `config.agent.executeAgent`, which prepares the agent on first use and adds the loop's memory. */
  ctx: AgentContext;
  /** Runs the sensor on the files as they are now. A new ignore hides nothing from it. */
  sense: () => Promise<Signal<T>[]>;
  config: Config & { agent: BriefedAgent };
  /** The slug. */
  label: string;
  displayLabel: string;
  log: RunLog;
}

export abstract class Actuator<T = unknown> {
  /** Change files and return nothing: the loop verifies them and opens the pull request. A result ends the run as it is. */
  abstract act(input: ActuatorInput<T>): Promise<ControlLoopRunResult<T> | undefined> | Promise<void>;
}

export type Instructions<T = unknown> = (
  signal: Signal<T>,
) => { instructions: string } | Promise<{ instructions: string }>;

function fromSignal(): Instructions {
  return (signal) => ({ instructions: task(signal) });
}

/** A file of this host, relative to the working folder. The signal follows its text. */
function fromFile(path: string | URL): Instructions {
  const file = path instanceof URL ? fileURLToPath(path) : resolve(path);
  return (signal) => {
    const text = readText(file)?.trim();
    if (!text) throw new Error(`the instructions in ${file} are missing or empty`);
    return { instructions: `${text}\n\n${task(signal)}` };
  };
}

/** Gives each signal to the agent, until it is gone or has had `maxFixAttempts`. */
export class AgentPrActuator<T = unknown> extends Actuator<T> {
  readonly #instructions: Instructions<T>;

  constructor({ instructions = fromSignal() }: { instructions?: Instructions<T> } = {}) {
    super();
    if (typeof instructions !== "function") {
      throw new TypeError("AgentPrActuator's instructions must be a function, such as actuators.fromFile(path)");
    }
    this.#instructions = instructions;
  }

  async act({ signals, sensed, sense, config, ctx, log }: ActuatorInput<T>): Promise<void> {
    const { agent, maxFixAttempts = 3 } = config;
    let now = sensed;
    let left = signals;
    for (let attempt = 1; attempt <= maxFixAttempts; attempt++) {
      const resisted: Signal[] = [];
      // Equal signals cannot be told apart once lines move, so turns go by how many are left, not by which.
      for (let turns = left.length; turns > 0; turns--) {
        const [signal] = without(left, resisted);
        if (!signal) break;
        const current = whereNow(signal, now);
        log(`attempt ${attempt} of ${maxFixAttempts}: ${describe(current)}`);
        const instructions = (await this.#instructions(current))?.instructions;
        if (typeof instructions !== "string") throw new Error("the instructions function must return {instructions}");
        await agent.executeAgent(attempt > 1 ? `${instructions}\n\n${RETRY}` : instructions, ctx);
        const before = equalsOf(signal, now).length;
        now = await sense();
        if (equalsOf(signal, now).length >= before) resisted.push(signal);
        left = without(signals, without(sensed, now));
      }
    }
  }
}

export const actuators = { fromSignal, fromFile, Actuator, AgentPrActuator };

const RETRY =
  "An earlier attempt did not work: the check still reports this. Its edits are still in the files. Look at them, and try another way.";

function task(signal: Signal): string {
  return [
    "An automated check reports this in the repository in your working folder:",
    describe(signal).replace(/^/gm, "> "),
    "Fix its cause with the smallest change that keeps the code's behaviour. Do not silence the check, and leave other findings alone. Do not commit or push.",
  ].join("\n\n");
}

/** Earlier edits move lines. */
function whereNow<T>(signal: Signal<T>, now: readonly Signal<T>[]): Signal<T> {
  const distance = ({ location }: Signal) => Math.abs((location?.line ?? 0) - (signal.location?.line ?? 0));
  const [nearest = signal] = equalsOf(signal, now).sort((a, b) => distance(a) - distance(b));
  return distance(nearest) === 0 ? signal : nearest;
}

function equalsOf<T>(signal: Signal<T>, signals: readonly Signal<T>[]): Signal<T>[] {
  const id = idOf(signal);
  return signals.filter((each) => idOf(each) === id);
}

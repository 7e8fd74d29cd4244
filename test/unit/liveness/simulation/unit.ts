import { MINUTE, SECOND } from "../../../../src/system/time.ts";
import type { Clock, Steps, Task } from "./clock.ts";
import { SETTINGS } from "./world.ts";

/** From a unit's trigger to its first look at the facts. */
export const START_UP = 300;

/** A oneshot service with its periodic timer, its flag and its deadline, as systemd runs them. */
export class Unit {
  private running?: Task;
  private periodic?: Task;
  private deadline?: Task;
  private flagged = false;

  constructor(
    private clock: Clock,
    private job: () => Steps | void,
    private period = SETTINGS.liveness.interval_minutes * MINUTE,
  ) {}

  boot(): void {
    this.periodic = this.clock.at(this.clock.now + 5 * SECOND, () => this.requestRun());
  }

  /** A deadline is a transient timer, so it does not outlive the host. */
  shutDown(): void {
    for (const task of [this.running, this.periodic, this.deadline]) task?.cancel();
    this.running = undefined;
  }

  requestRun(): void {
    this.flagged = true;
    this.running ??= this.clock.spawn(this.run());
  }

  arm(at: number | undefined): void {
    this.deadline?.cancel();
    if (at !== undefined) this.deadline = this.clock.at(at, () => this.requestRun());
  }

  private *run(): Steps {
    while (this.flagged) {
      this.flagged = false;
      this.periodic?.cancel();
      this.periodic = this.clock.at(this.clock.now + this.period, () => this.requestRun());
      yield START_UP;
      yield* this.job() ?? [];
    }
    this.running = undefined;
  }
}

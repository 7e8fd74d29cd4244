/** A simulated process. It yields how long it sleeps. */
export type Steps<T = void> = Generator<number, T, void>;

export interface Task {
  cancel(): void;
}

/** Time that jumps from one event to the next. Events at the same time keep their order. */
export class Clock {
  /** Latest first. */
  private queue: { at: number; run: () => void }[] = [];

  constructor(public now: number) {}

  at(time: number, run: () => void): Task {
    const event = { at: Math.max(time, this.now), run };
    this.queue.splice(this.queue.findLastIndex(({ at }) => at > event.at) + 1, 0, event);
    return {
      cancel: () => {
        const index = this.queue.lastIndexOf(event);
        if (index >= 0) this.queue.splice(index, 1);
      },
    };
  }

  spawn(steps: Steps): Task {
    const step = () => {
      const { done, value } = steps.next();
      if (!done) sleep = this.at(this.now + value, step);
    };
    let sleep = this.at(this.now, step);
    return { cancel: () => sleep.cancel() };
  }

  /** `before` sees each event's time while the world is still as the last event left it. */
  runUntil(end: number, before: () => void): void {
    for (let event = this.queue.pop(); event && event.at <= end; event = this.queue.pop()) {
      this.now = event.at;
      before();
      event.run();
    }
  }
}

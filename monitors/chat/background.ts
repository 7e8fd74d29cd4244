import { changeFlag } from "../../src/monitor-api.ts";

/** Work that nobody awaits. Its first error ends the watcher, which systemd starts again and the watchdog reports. */
export function backgroundWork() {
  const pending = new Set<Promise<unknown>>();
  const errors: unknown[] = [];
  const failed = changeFlag();
  return {
    /** Gives a promise of its end, which never rejects. */
    add: (work: Promise<unknown>): Promise<unknown> => {
      const ended = work
        .catch((error: unknown) => {
          errors.push(error);
          failed.set();
        })
        .finally(() => pending.delete(ended));
      pending.add(ended);
      return ended;
    },
    async watch(span: number, signal?: AbortSignal): Promise<void> {
      if (await failed.wait(span, signal)) throw errors[0];
    },
    async finish(): Promise<void> {
      while (pending.size > 0) await Promise.all(pending);
    },
  };
}

// Every early way out comes through here, so that the demo always gets to clean up.
import { constants } from "node:os";

const controller = new AbortController();

/** Its reason is the first error. An interruption's has a `signal`. */
export const stopped = controller.signal;

export function fail(error) {
  controller.abort(error);
}

export function interrupt(signal) {
  fail(Object.assign(new Error("Interrupted."), { signal }));
}

export function exitCode() {
  if (!stopped.aborted) return 0;
  const { signal } = stopped.reason;
  return signal ? 128 + constants.signals[signal] : 1;
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) process.on(signal, () => interrupt(signal));
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => interrupt("SIGPIPE"));
process.on("uncaughtException", fail);

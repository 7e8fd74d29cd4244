const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Makes a clean-up run once: when it is called, or before a signal ends the process. */
export function alsoOnSignal(cleanUp: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let received: NodeJS.Signals | undefined;

  function once(): Promise<void> {
    running ??= cleanUp().finally(() => {
      for (const signal of SIGNALS) process.off(signal, onSignal);
      if (received) process.kill(process.pid, received);
    });
    return running;
  }

  function onSignal(signal: NodeJS.Signals): void {
    received = signal;
    void once();
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  return once;
}

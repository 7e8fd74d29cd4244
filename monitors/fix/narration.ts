import { printable, readSecrets, redact } from "../../src/monitor-api.ts";
import type { Config, RunLog } from "./contracts.ts";

export function narrator(slug: string, config: Config): RunLog {
  const log = (text: string) => {
    if (process.env.CONTROL_LOOP_SILENT === "1") return;
    const lines = printable(withoutSecrets(config, text)).trimEnd().split("\n");
    process.stderr.write(lines.map((line) => `[${slug}] ${line}\n`).join(""));
  };
  return Object.assign(log, {
    info: log,
    skip: log,
    finish: log,
    warn: (text: string) => log(`Warning: ${text}`),
    step<T>(what: string, work: () => Promise<T>) {
      log(what);
      return work();
    },
  });
}

/** `config.env` is where a registry's token goes, and a failing hook may print it. In a bot, its secrets go too. */
export function withoutSecrets({ env = {} }: Config, text: string): string {
  const bot = process.env.OPSBOT_NAME;
  return redact(text, { values: { ...(bot ? readSecrets(bot).values : {}), ...env }, problems: [] });
}

import { unseenKeys } from "../../ledger/seen.ts";
import { type NudgeResult, wake } from "../../liveness/nudge/act.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { deposit } from "../../state/inbox.ts";
import { Fault } from "../../system/fault.ts";
import { count, oneLine } from "../../system/text.ts";
import { parseItemLines } from "./lines.ts";

export interface EmitOptions {
  /** Whether to wake the loop. It does by default. */
  wake?: boolean;
  /** The monitor that reports them. By default it is the running script. */
  source?: string;
}

export interface Emitted {
  stored: number;
  /** Items whose keys had all been seen. */
  known: number;
  /** What was wrong with the lines that were left out. */
  fault?: string;
  nudged?: NudgeResult;
}

/** Puts items in the inbox, durably, and then wakes the loop. */
export async function emit(bot: Bot, items: readonly { key: string }[], options: EmitOptions = {}): Promise<Emitted> {
  const emitted = await emitLines(bot, items.map((item) => JSON.stringify(item)).join("\n"), options);
  if (emitted.fault) throw new Fault("unusable", `Cannot emit every item: ${emitted.fault}.`);
  return emitted;
}

/** For the bundled monitors, whose items quote logs and programs: `text` is stored without the bot's secrets. */
export function emitRedacted(
  bot: Bot,
  items: readonly { key: string; text: string }[],
  options: EmitOptions & { source: string },
): Promise<Emitted> {
  const redacted = items.map((item) => ({ ...item, text: withoutSecrets(bot, item.text) }));
  return emit(bot, redacted, options);
}

/** As `emit`, for NDJSON. A bad line costs only itself. */
export async function emitLines(bot: Bot, text: string, options: EmitOptions): Promise<Emitted> {
  const { reports, fault } = parseItemLines(text);
  // A probe may report the same thing at every run, and that must not cost a turn each time.
  const unseen = unseenKeys(
    bot,
    reports.flatMap(({ keys }) => keys),
  );
  const fresh = reports.filter(({ keys }) => keys.some((key) => unseen.has(key)));
  const script = options.source ?? process.env.OPSBOT_SCRIPT;
  const lines = fresh.map(({ fields }) => JSON.stringify(fields));
  if (lines.length > 0) deposit(bot, lines, script);
  const emitted = { stored: fresh.length, known: reports.length - fresh.length, fault };

  const shown = fresh.filter(({ report }) => report);
  if (!shown[0] || options.wake === false) return emitted;
  const reason = shown.length === 1 ? oneLine(withoutSecrets(bot, shown[0].key), 100) : count(shown.length, "item");
  return { ...emitted, nudged: await wake(bot, { reason, script }) };
}

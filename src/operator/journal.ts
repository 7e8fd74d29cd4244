import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { installedBots } from "../infra/installed/files.ts";
import type { Bot } from "../state/bot/open.ts";
import { decode } from "../system/decode.ts";
import { Fault } from "../system/fault.ts";
import { parseJson } from "../system/json.ts";
import { runProgram } from "../system/process/program.ts";
import { journalIdentifier } from "../system/systemd/journal.ts";
import { managerEnvironment } from "../system/systemd/systemctl.ts";
import { isMonitorUnit, unitPrefix } from "../system/systemd/unit-names.ts";
import { linesOf, oneLine, printable } from "../system/text.ts";

export interface JournalQuery {
  lines: number;
  follow: boolean;
}

export interface JournalEntry {
  at: number;
  /** The unit without the bot's prefix, such as `probe-disk`, or `systemd` for what the manager says of one. */
  source: string;
  message: string;
}

/** What every bot may run, in installed and in transient units. */
const JOBS =
  "watchdog watchdog-failed watchdog-deadline nudge nudge-deadline check check-deadline send wake drill".split(" ");

const recordSchema = z.object({
  __REALTIME_TIMESTAMP: z.string(),
  SYSLOG_IDENTIFIER: z.catch(z.string(), "?"),
  /** Bytes, when it holds a control character or is not UTF-8. */
  MESSAGE: z.union([z.string(), z.array(z.number())]),
});

/** The journal of this bot's units, oldest first. */
export async function* journalOf(bot: Bot, { lines, follow }: JournalQuery): AsyncGenerator<JournalEntry> {
  const prefix = unitPrefix(bot.settings.name);
  const options = ["--output=json", "--all", "--quiet", `--lines=${Math.min(lines, 2 ** 31 - 1)}`];
  const args = [...options, ...(follow ? ["--follow"] : []), ...matchesFor(identifiersOf(bot, prefix))];
  const child = spawn("journalctl", args, { env: managerEnvironment(), stdio: ["ignore", "pipe", "pipe"] });
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  const ended = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const record = recordSchema.safeParse(parseJson(line)).data;
      if (!record) continue;
      const { __REALTIME_TIMESTAMP: microseconds, SYSLOG_IDENTIFIER: identifier, MESSAGE: text } = record;
      const message = printable(typeof text === "string" ? text : decode(Buffer.from(text)));
      yield { at: Number(microseconds) / 1000, source: oneLine(identifier.replace(prefix, "")), message };
    }
    if ((await ended) !== 0) throw unreadable(oneLine(said) || "journalctl ended early");
  } finally {
    child.kill();
  }
}

/** Whole names, since a pattern for the bot `ops` would also match `ops-eu`. Removed monitors are among them. */
function identifiersOf({ settings }: Bot, prefix: string): string[] {
  const known = runProgram("journalctl", ["--quiet", "--field=SYSLOG_IDENTIFIER"], { env: managerEnvironment() });
  if (!known.ok) throw unreadable(known.error);
  const bots = installedBots();
  const installed = bots.flatMap(({ name, units }) => (name === settings.name ? units.map(journalIdentifier) : []));
  const rivals = bots.map(({ name }) => unitPrefix(name)).filter((other) => other.length > prefix.length);
  const monitors = linesOf(known.stdout).filter((name) => isMonitorUnit(settings.name, name));
  const removed = monitors.filter((name) => !rivals.some((other) => name.startsWith(other)));
  return [...new Set([...JOBS.map((job) => prefix + job), ...installed, ...removed])];
}

/** What the units printed, and what the manager said of them. Another user may have a bot of the same name. */
function matchesFor(identifiers: readonly string[]): string[] {
  const user = `_UID=${process.getuid?.()}`;
  const printed = identifiers.map((name) => `SYSLOG_IDENTIFIER=${name}`);
  return [user, ...printed, "+", user, ...identifiers.map((name) => `USER_UNIT=${name}.service`)];
}

function unreadable(cause: string): Fault {
  const fix = "Where it is not kept by user, join the group systemd-journal.";
  return new Fault("unusable", `Cannot read the journal: ${cause.replace(/\.$/, "")}. ${fix}`);
}

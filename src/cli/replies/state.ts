import type { Reply } from "../../command.ts";
import { logFaults } from "../../ledger/cycle-log/faults.ts";
import { tailOfLog } from "../../ledger/cycle-log/records.ts";
import { endOutages, OUTAGE_KINDS, type Outage, readOutages, recordOutage, recordStop } from "../../ledger/outages.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { readItems, removeItems, retryItems } from "../../state/items.ts";
import { caller, describeLock, isOpenTo, judgeLock, readLock, releaseLock } from "../../state/lock.ts";
import { Fault } from "../../system/fault.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { count, oneLine, parseJson, printable, suggestion } from "../../system/text.ts";
import { duration, MINUTE, stamp } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { columns } from "../style.ts";

export function lockStatus(bot: Bot): Reply {
  const judged = judgeLock(readLock(bot), bot.settings, bot.now());
  if (judged.state === "free") return { text: "free", json: { state: "free" } };
  const { state, lock } = judged;
  const why = judged.state === "abandoned" ? judged.why : undefined;
  return {
    text: [state, describeLock(lock), why ?? `for ${duration(bot.now() - lock.started)}`].join(" · "),
    json: { state, pid: lock.pid, session: lock.session, started: stamp(lock.started), why },
  };
}

export async function lockRelease(bot: Bot, abandon: boolean): Promise<Reply> {
  const now = bot.now();
  const judged = judgeLock(readLock(bot), bot.settings, now);
  if (judged.state === "free") return { text: "free · there was no lock", json: { released: false } };
  const cycle = describeLock(judged.lock);
  if (judged.state === "held" && !abandon && !isOpenTo(judged.lock, caller())) {
    const force = commandLine(bot, "lock release --abandon");
    throw new Fault("refused", `The lock belongs to ${cycle}, which is alive. To take it anyway: ${force}`);
  }
  if (judged.state === "abandoned") {
    // With the lock gone, the next cycle could no longer see that this one failed.
    const note = `${cycle} never ended: ${judged.why}`;
    await recordStop(bot, { kind: judged.kind, started: Math.min(judged.lock.started, now), ended: now, note });
  }
  releaseLock(bot);
  requestRun(bot, "nudge", "watchdog");
  return { text: `released · ${cycle}`, json: { released: true } };
}

export function listItems(repo: Repo): Reply {
  const items = readItems(repo).map(({ key, input, fields, opened, attempts, parked }) => {
    return {
      key,
      state: parked ? "parked" : "open",
      input,
      opened: stamp(opened),
      attempts,
      why: parked?.why,
      item: fields,
    };
  });
  const rows = items.map(({ state, key, attempts, item }) => [
    state,
    printable(key),
    count(attempts, "attempt"),
    typeof item.text === "string" ? oneLine(item.text, 60) : "",
  ]);
  return { text: columns(rows).join("\n") || "no open or parked items", json: items };
}

export async function changeItems(repo: Repo, verb: "done" | "retry" | "drop", keys: string[]): Promise<Reply> {
  await (verb === "retry" ? retryItems : removeItems)(repo, keys);
  requestRun(repo, "watchdog");
  const result = { done: "done", retry: "open for the next cycle", drop: "dropped" }[verb];
  return { text: `${count(keys.length, "item")} ${result}`, json: { action: verb, keys } };
}

export async function outageRecord(repo: Repo, outage: Outage): Promise<Reply> {
  const { kind, started, ended } = outage;
  if (!OUTAGE_KINDS.some((known) => known === kind)) {
    const hint = suggestion(kind, OUTAGE_KINDS);
    throw new Fault("unusable", `Unknown kind "${oneLine(kind)}".${hint} The kinds are ${OUTAGE_KINDS.join(", ")}.`);
  }
  if (started > repo.now() + MINUTE)
    throw new Fault("unusable", "--started is in the future. Check its date and zone.");
  if (ended !== null && ended < started) {
    throw new Fault("unusable", `--ended is before the start (${stamp(started)}). Give an earlier --started.`);
  }
  recordOutage(await openBotOrLastGood(repo).catch(() => repo), outage);
  return { text: `recorded · ${kind} · from ${stamp(started)}`, json: outageJson(outage) };
}

export async function outageEnd(repo: Repo): Promise<Reply> {
  const closed = await endOutages(repo, repo.now(), () => readOutages(repo).filter(({ ended }) => ended === null));
  if (closed.length === 0) throw new Fault("refused", `No outage is open. See ${commandLine(repo, "outage list")}`);
  const lines = closed.map(({ kind, started }) => `ended · ${oneLine(kind)} · ${duration(repo.now() - started)}`);
  return { text: lines.join("\n"), json: closed.map(outageJson) };
}

export function outageList(bot: Bot): Reply {
  const outages = readOutages(bot);
  const rows = outages.map(({ kind, started, ended, note }) => [
    localTime(started, bot.settings.timezone),
    oneLine(kind),
    ended === null ? "open" : duration(ended - started),
    oneLine(note),
  ]);
  return { text: columns(rows).join("\n") || "no outages", json: outages.map(outageJson), warnings: logFaults(bot) };
}

export function logTail(repo: Repo, limit: number): Reply {
  const lines = tailOfLog(repo, limit);
  return { text: lines.join("\n"), json: lines.map(parseJson), warnings: logFaults(repo) };
}

function outageJson({ kind, started, ended, note }: Outage) {
  return { kind, started: stamp(started), ended: ended === null ? null : stamp(ended), note };
}

import { command } from "../../command.ts";
import { logFaults } from "../../ledger/cycle-log/faults.ts";
import { endOutages, OUTAGE_KINDS, type Outage, readOutages, recordOutage } from "../../ledger/outages.ts";
import { botCheckout } from "../../state/bot/home.ts";
import { withState } from "../../state/store/state-file.ts";
import { Fault } from "../../system/fault.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { suggestion } from "../../system/suggestion.ts";
import { oneLine } from "../../system/text.ts";
import { duration, MINUTE, stamp } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { columns } from "../style.ts";
import { asTime } from "../values.ts";

export const commands = [
  command({
    name: "outage record",
    summary: "Record an outage: failed-turn, refused, plan-limit, session-ended or stopped",
    args: ["KIND"],
    flags: {
      note: { value: "TEXT", help: "what happened" },
      started: { value: "ISO", help: "when it began (default: now)" },
      ended: { value: "ISO", help: "when it ended (default: it is still open)" },
    },
    example: 'outage record plan-limit --note "weekly limit"',
    async run({ args: [kind = ""], flags, ...call }) {
      const repo = botCheckout(await call.repo());
      const started = flags.started === undefined ? repo.now() : asTime("--started", flags.started);
      const ended = flags.ended === undefined ? null : asTime("--ended", flags.ended);
      const outage = { kind, started, ended, note: flags.note ?? "" };
      if (!OUTAGE_KINDS.some((known) => known === kind)) {
        const hint = suggestion(kind, OUTAGE_KINDS);
        throw new Fault(
          "unusable",
          `Unknown kind "${oneLine(kind)}".${hint} The kinds are ${OUTAGE_KINDS.join(", ")}.`,
        );
      }
      if (started > repo.now() + MINUTE)
        throw new Fault("unusable", "--started is in the future. Check its date and zone.");
      if (ended !== null && ended < started) {
        throw new Fault("unusable", `--ended is before the start (${stamp(started)}). Give an earlier --started.`);
      }
      const bot = await call.botOrLastGood().catch(() => repo);
      await withState(bot, () => recordOutage(bot, outage));
      return { text: `recorded · ${kind} · from ${stamp(started)}`, json: outageJson(outage) };
    },
  }),
  command({
    name: "outage end",
    summary: "End the open outage",
    example: "outage end",
    exits: "0 done · 1 none is open",
    async run(call) {
      const repo = botCheckout(await call.repo());
      const closed = await endOutages(repo, repo.now(), () => readOutages(repo).filter(({ ended }) => ended === null));
      if (closed.length === 0) throw new Fault("refused", `No outage is open. See ${commandLine(repo, "outage list")}`);
      const lines = closed.map(({ kind, started }) => `ended · ${oneLine(kind)} · ${duration(repo.now() - started)}`);
      return { text: lines.join("\n"), json: closed.map(outageJson) };
    },
  }),
  command({
    name: "outage list",
    summary: "List outages, oldest first",
    example: "outage list",
    async run(call) {
      const bot = await call.botOrLastGood();
      const outages = readOutages(bot);
      const rows = outages.map(({ kind, started, ended, note }) => [
        localTime(started, bot.settings.timezone),
        oneLine(kind),
        ended === null ? "open" : duration(ended - started),
        oneLine(note),
      ]);
      return {
        text: columns(rows).join("\n") || "no outages",
        json: outages.map(outageJson),
        warnings: logFaults(bot),
      };
    },
  }),
];

function outageJson({ kind, started, ended, note }: Outage) {
  return { kind, started: stamp(started), ended: ended === null ? null : stamp(ended), note };
}

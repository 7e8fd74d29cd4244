import { TOKEN_KINDS } from "../../clients/tokens.ts";
import { SECOND } from "../../system/time.ts";
import { type Details, isWell, type Status } from "./status.ts";

type Sample = [value: number, labels?: Record<string, string>];

interface Gauge {
  name: string;
  help: string;
  /** An unknown value has no sample, since 0 would read as a measurement. */
  samples: (status: Status) => Sample[];
}

/** The bots in Prometheus's text format, with no timestamps, which the textfile collector refuses. */
export function renderMetrics(statuses: readonly Status[]): string {
  // A repeated series fails the whole scrape. Of two bots with one name, as after a move, the readable one is kept.
  const readableLast = [...statuses].sort((a, b) => Number(a.details !== null) - Number(b.details !== null));
  const bots = [...new Map(readableLast.map((status) => [status.name, status])).values()];
  return GAUGES.flatMap(({ name, help, samples }) => {
    const lines = bots.flatMap((status) =>
      samples(status).map(
        ([value, labels]) => `opsbot_${name}{${labelList({ bot: status.name, ...labels })}} ${value}`,
      ),
    );
    return lines.length > 0 ? [`# HELP opsbot_${name} ${help}`, `# TYPE opsbot_${name} gauge`, ...lines] : [];
  }).join("\n");
}

const GAUGES: Gauge[] = [
  {
    name: "status_timestamp_seconds",
    help: "When these metrics were taken.",
    samples: ({ at }) => [[seconds(at)]],
  },
  {
    name: "healthy",
    help: "1 when the bot is healthy, paused or stopped, 0 when it is not or that cannot be told.",
    samples: (status) => [[Number(isWell(status))]],
  },
  {
    name: "concern",
    help: "1 for each cause of a problem, a doubt or a warning.",
    samples: ({ concerns }) => [
      ...new Map(concerns.map(({ level, cause }): [string, Sample] => [level + cause, [1, { level, cause }]])).values(),
    ],
  },
  {
    name: "paused",
    help: "1 while the bot is paused.",
    samples: ({ verdict, details }) => (details ? [[Number(verdict === "paused")]] : []),
  },
  {
    name: "stopped",
    help: "1 from stop until start.",
    samples: ({ verdict, details }) => (details ? [[Number(verdict === "stopped")]] : []),
  },
  single("last_cycle_timestamp_seconds", "When the last cycle was logged.", ({ lastCycle }) => lastCycle?.at),
  single("promised_wake_timestamp_seconds", "When the loop said it would next run.", (bot) => bot.promisedWake),
  single("asleep", "1 while the agent sleeps on systemd's clock, with no work waiting.", (bot) =>
    bot.clock === "systemd" ? Number(bot.asleepSince !== null) : undefined,
  ),
  single("last_check_timestamp_seconds", "When systemd last checked the inputs.", (bot) => bot.lastCheck),
  single("next_check_timestamp_seconds", "When systemd will next check them.", (bot) => bot.nextCheck),
  single("work_waiting_timestamp_seconds", "Since when work has waited for a cycle.", (bot) => bot.workSince),
  single("watchdog_last_run_timestamp_seconds", "When the watchdog last ran.", (bot) => bot.watchdogRan),
  single("cycle_open", "1 while a cycle holds the lock.", ({ lock }) => Number(lock.state === "held")),
  single("open_incidents", "Incidents that have not ended.", ({ incidents }) => incidents.length),
  single("undelivered_messages", "Messages that have reached nobody.", ({ messages }) => messages.undelivered),
  single("stuck_messages", "Undelivered messages that should have gone by now.", ({ messages }) => messages.stuck),
  single("channels", "Scripts in escalate.d that can run.", ({ channels }) => channels.length),
  single("waiting_wakes", "Wakes that the agent has not been given.", ({ wakes }) => wakes.waiting),
  single("drifted_units", "Units that are not current.", ({ units }) =>
    units.state === "known" ? units.total - units.current : undefined,
  ),
  {
    name: "tokens_today",
    help: "The loop's tokens since midnight, by kind.",
    samples({ details }) {
      const today = details?.usage.today ?? "unknown";
      return today === "unknown" ? [] : TOKEN_KINDS.map((kind) => [today[kind], { kind }]);
    },
  },
  single("weighted_tokens_today", "The same as one figure, by budget.weights.", ({ usage: { today } }) =>
    today === "unknown" ? undefined : today.weighted,
  ),
  single("cost_today_usd", "What they cost, by budget.usd_per_million.", ({ usage: { today } }) =>
    today === "unknown" ? undefined : today.usd,
  ),
  single("context_tokens", "The size of the agent's context.", ({ usage: { context } }) =>
    context === "unknown" ? undefined : context,
  ),
  {
    name: "agent_state",
    help: "1 for the state that the agent was seen in.",
    samples: ({ details }) => (details ? [[1, { state: details.agent.state }]] : []),
  },
  {
    name: "monitor_up",
    help: "1 when the monitor's units are current and working.",
    samples: ({ details }) =>
      (details?.monitors ?? [])
        .filter(({ state }) => state !== "unknown")
        .map(({ name, state }) => [Number(state === "current"), { monitor: name }]),
  },
];

/** A gauge of one number, or of one stored time. */
function single(name: string, help: string, read: (details: Details) => number | string | null | undefined): Gauge {
  const samples = ({ details }: Status): Sample[] => {
    const value = details && read(details);
    if (value === null || value === undefined) return [];
    return [[typeof value === "string" ? seconds(value) : value]];
  };
  return { name, help, samples };
}

function seconds(stored: string): number {
  return Date.parse(stored) / SECOND;
}

function labelList(labels: Record<string, string>): string {
  const escaped = (value: string) => value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${escaped(value)}"`)
    .join(",");
}

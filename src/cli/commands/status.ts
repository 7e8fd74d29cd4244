import { shortCount } from "../../agent/usage/usage.ts";
import { type Call, command, type Reply } from "../../command.ts";
import { installedBots } from "../../infra/installed/files.ts";
import { shortCost } from "../../operator/cost.ts";
import { readCheckoutStatus } from "../../operator/status/checkout.ts";
import type { Concern } from "../../operator/status/concerns.ts";
import { renderMetrics } from "../../operator/status/metrics.ts";
import { type Details, isWell, readAllStatuses, type Status, type Verdict } from "../../operator/status/status.ts";
import { type Hour, STRIP_HOURS } from "../../operator/status/strip.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { Fault, messageOf } from "../../system/fault.ts";
import { programName } from "../../system/launcher/command-line.ts";
import { count, linesOf, oneLine, printable } from "../../system/text.ts";
import { duration } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { columns, paint } from "../style.ts";

export const commands = [
  command({
    name: "status",
    summary: "Say whether the bot is healthy, and why not",
    flags: {
      all: { help: "every bot installed for this user" },
      prometheus: { help: "print metrics for node_exporter's textfile collector" },
    },
    example: "status --all",
    exits:
      "0 healthy, paused or stopped, or metrics printed · 1 not healthy, or cannot tell · 2 bad usage, or no bot here",
    async run(call) {
      const { all = false, prometheus = false } = call.flags;
      if (prometheus && call.json) throw new Fault("unusable", "--prometheus and --json are two formats. Give one.");
      return all ? everyBot(call, prometheus) : thisBot(call, prometheus);
    },
  }),
];

async function everyBot(
  { now, monitorSchemas }: Pick<Call, "now" | "monitorSchemas">,
  prometheus: boolean,
): Promise<Reply> {
  const statuses = await readAllStatuses(now, monitorSchemas);
  if (prometheus) return { text: renderMetrics(statuses), json: null };
  const text = listText(statuses) || `No bot is installed for this user. In a bot, run: ${programName()} infra install`;
  return { text, json: statuses, exit: statuses.length > 0 && statuses.every(isWell) ? "done" : "refused" };
}

async function thisBot(call: Pick<Call, "repo">, prometheus: boolean): Promise<Reply> {
  const repo = await call.repo().catch((error) => Promise.reject(noBot(messageOf(error))));
  const found = await readCheckoutStatus(repo);
  if (!found) throw noBot(`${repo.root} is not a bot: it has no ${SETTINGS_FILE}.`);
  const { status, hours } = found;
  if (prometheus) return { text: renderMetrics([status]), json: null };
  return { text: statusText(status, hours), json: { ...status, hours }, exit: isWell(status) ? "done" : "refused" };
}

/** This is the first thing that a new user sees. */
function noBot(why: string): Fault {
  const names = installedBots().map(({ name }) => name);
  const steps = [
    ...(names.length > 0 ? [[`See your bots (${names.join(", ")}):`, `${programName()} status --all`]] : []),
    ["Turn a git repository into a bot:", `${programName()} init`],
    ["List the commands:", `${programName()} --help`],
  ];
  return new Fault("unusable", [why, "", ...columns(steps, "  ")].join("\n"));
}

type Colour = Parameters<typeof paint>[0];

const VERDICTS: Record<Verdict, [word: string, Colour]> = {
  healthy: ["healthy", "green"],
  paused: ["paused", "yellow"],
  stopped: ["stopped", "yellow"],
  unhealthy: ["not healthy", "red"],
  unknown: ["cannot tell", "yellow"],
};

const LEVELS: Record<Concern["level"], [word: string, Colour]> = {
  problem: ["problem", "red"],
  doubt: ["unknown", "yellow"],
  warning: ["warning", "yellow"],
};

const HOURS: Record<Hour, [sign: string, Colour]> = {
  cycles: ["=", "green"],
  asleep: ["-", "green"],
  degraded: ["!", "yellow"],
  outage: ["X", "red"],
  paused: ["p", "dim"],
  silent: [".", "dim"],
  before: [" ", "dim"],
};

const LABEL = 12;

function statusText(status: Status, hours: readonly Hour[]): string {
  const { name, verdict, concerns, details } = status;
  const [word, colour] = VERDICTS[verdict];
  const who = oneLine(details ? `${name} on ${details.host}` : name);
  const headline = [paint("bold", paint(colour, word)), who, reasonOf(status)].filter(Boolean).join(" · ");
  const rows = details ? detailRows(details, Date.parse(status.at)) : [];
  return [
    [headline],
    concerns.flatMap(concernLines),
    rows.map(([label, text]) => label.padEnd(LABEL) + oneLine(text)),
    hours.length > 0 ? stripLines(hours) : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** One line for each bot. */
function listText(statuses: readonly Status[]): string {
  const rows = statuses.map((status) => {
    const last = status.details?.lastCycle;
    const cycle = last ? `cycle ${duration(Date.parse(status.at) - Date.parse(last.at))} ago` : "-";
    const why = status.details ? reasonOf(status) : oneLine(status.concerns[0]?.detail ?? "");
    const [word, colour] = VERDICTS[status.verdict];
    const agent = status.details ? `agent ${status.details.agent.state}` : "-";
    const today = status.details?.usage.today ?? "unknown";
    const tokens = today === "unknown" ? "tokens unknown" : `${shortCost(today, "tokens")} today`;
    return [paint(colour, word), oneLine(status.name), cycle, agent, tokens, oneLine(status.root), why];
  });
  return columns(rows).join("\n");
}

function reasonOf({ verdict, concerns, details }: Status): string {
  if (details?.pause) {
    const { until, reason } = details.pause;
    const ending = verdict === "stopped" ? "started" : "resumed";
    const end = until === null ? ending : localTime(Date.parse(until), details.timezone);
    return `until ${end}${reason && ` (${oneLine(reason)})`}`;
  }
  const [first, ...rest] = concerns;
  if (!first)
    return details?.asleepSince ? `asleep since ${localTime(Date.parse(details.asleepSince), details.timezone)}` : "";
  const more = rest.length > 0 ? `, and ${rest.length} more` : "";
  return `${first.level === "warning" ? "but " : ""}${oneLine(first.title)}${more}`;
}

function concernLines({ level, title, detail, advice }: Concern): string[] {
  const [word, colour] = LEVELS[level];
  const [first, ...rest] = linesOf(printable(`${oneLine(title)}: ${detail}\n${advice}`));
  return [paint(colour, word.padEnd(LABEL)) + first, ...rest.map((line) => " ".repeat(LABEL) + line)];
}

function detailRows(details: Details, now: number): [label: string, text: string][] {
  const { lastCycle, promisedWake, lock, agent, incidents, messages, channels, wakes, units, monitors } = details;
  const when = (stored: string) => {
    const time = Date.parse(stored);
    const distance = time > now ? `in ${duration(time - now)}` : `${duration(now - time)} ago`;
    return `${distance} · ${localTime(time, details.timezone)}`;
  };
  const joined = (...parts: string[]) => parts.filter(Boolean).join(" · ");
  const incidentTexts = incidents.map(({ title, since, told }) =>
    joined(title, `for ${duration(now - Date.parse(since))}`, told.length > 0 ? `told ${told.join(", ")}` : "not told"),
  );
  const [firstIncident = "none open", ...moreIncidents] = incidentTexts;
  const progress = details.lastProgress ? `last progress ${duration(now - Date.parse(details.lastProgress))} ago` : "";
  const unitsText = units.state === "absent" ? "not installed" : "cannot tell";
  const due = (stored: string | null) =>
    stored ? `${Date.parse(stored) < now ? "was due " : ""}${when(stored)}` : "none promised";
  const clockRows: [string, string][] =
    details.clock === "agent"
      ? [["Next wake", due(promisedWake)]]
      : [
          ["Loop", sleepText(details, now)],
          ["Last check", details.lastCheck ? when(details.lastCheck) : "none yet"],
          ["Next check", due(details.nextCheck)],
        ];
  return [
    ["Last cycle", lastCycle ? joined(when(lastCycle.at), lastCycle.outcome.replace("-", " ")) : "none yet"],
    ...clockRows,
    ...details.schedule.map(({ name, next, waiting }, index): [string, string] => [
      index === 0 ? "Schedule" : "",
      joined(name, when(next), waiting ? `the one of ${localTime(Date.parse(waiting), details.timezone)} waits` : ""),
    ]),
    ...branchRows(details),
    ["Lock", joined(lock.state, lock.detail)],
    ["Agent", joined(agent.state, agent.detail, progress)],
    ["Tokens", joined(...usageParts(details))],
    ["Incidents", firstIncident],
    ...moreIncidents.map((text): [string, string] => ["", text]),
    [
      "Messages",
      joined(
        `${messages.undelivered || "none"} undelivered`,
        channels.length > 0 ? `through ${channels.join(", ")}` : "no channel",
      ),
    ],
    ...chatRows(details, now),
    ["Wakes", joined(`${wakes.waiting || "none"} waiting`, wakes.reasons.join("; "))],
    [
      "Monitors",
      monitors.map(({ name, state }) => `${name} ${state === "current" ? "installed" : state}`).join(", ") || "none",
    ],
    ["Units", units.state === "known" ? `${units.current} of ${count(units.total, "unit")} current` : unitsText],
    ["Watchdog", details.watchdogRan ? `ran ${when(details.watchdogRan)}` : "has not run"],
  ];
}

function sleepText({ asleepSince, workSince, lock }: Details, now: number): string {
  if (asleepSince) return `asleep for ${duration(now - Date.parse(asleepSince))}`;
  if (lock.state === "held") return "in a cycle";
  return workSince ? `work has waited ${duration(now - Date.parse(workSince))}` : "no work waits";
}

function usageParts({ usage: { today, cycle, context, unknown } }: Details): string[] {
  return [
    unknown ? `unknown · ${unknown}` : `${shortCost(today, "weighted")} today`,
    cycle && cycle !== "unknown" ? `${shortCost(cycle)} in this cycle` : "",
    context === "unknown" ? "" : `context ${shortCount(context)}`,
  ];
}

function chatRows({ chat }: Details, now: number): [label: string, text: string][] {
  const { operators, lastCommand, ignored, lastIgnored } = chat;
  if (operators.length === 0 && ignored === 0) return [];
  const whose = ({ from, at }: { from: string; at: string }) => `from ${from}, ${duration(now - Date.parse(at))} ago`;
  const parts = [
    count(operators.length, "operator"),
    lastCommand && `last command ${lastCommand.command} ${whose(lastCommand)}`,
    lastIgnored && `${count(ignored, "message")} ignored, the last ${whose(lastIgnored)}`,
  ];
  return [["Chat", parts.filter(Boolean).join(" · ")]];
}

function branchRows({ branch }: Details): [label: string, text: string][] {
  if (!branch) return [];
  const { home, current } = branch;
  return [["Branch", current === home ? `${home} · home` : `${current ?? "detached HEAD"} · home is ${home}`]];
}

function stripLines(hours: readonly Hour[]): string[] {
  const cells = hours.map((hour) => paint(HOURS[hour][1], HOURS[hour][0])).join("");
  const unexplained = hours.includes("asleep") ? ["before"] : ["before", "asleep"];
  const legend = Object.entries(HOURS).flatMap(([hour, [sign]]) =>
    unexplained.includes(hour) ? [] : `${sign} ${hour}`,
  );
  return [
    `${`Last ${STRIP_HOURS} h`.padEnd(LABEL)}[${cells}] now`,
    " ".repeat(LABEL) + paint("dim", legend.join("  ")),
  ];
}

import { count, oneLine } from "../../system/text.ts";
import { DAY, duration, HOUR } from "../../system/time.ts";
import { localTime, wallClock } from "../../system/zone.ts";
import { UNRECORDED } from "./history.ts";
import type { Day, Report } from "./report.ts";

const CAUSES = new Map([
  ["failed-turn", "Failed turn"],
  ["refused", "Login or credit refused"],
  ["plan-limit", "Usage limit"],
  ["session-ended", "Session ended"],
  ["stopped", "Loop stopped"],
  [UNRECORDED, "Unrecorded silence"],
]);

export function causeName(kind: string): string {
  return CAUSES.get(kind) ?? oneLine(kind, 40);
}

/** Rounded down, so that 100% means no outage at all. */
export function percent(share: number | null): string {
  if (share === null) return "–";
  return share === 1 ? "100%" : `${(Math.min(Math.floor(share * 1e4 + 1e-9), 9999) / 100).toFixed(2)}%`;
}

/** `Sun 29 Mar`. */
export function dayName(time: number, zone: string): string {
  return wallClock(time, zone).toUTCString().slice(0, 11).replace(",", "");
}

/** `Sun 29 Mar 14:05`. */
export function moment(time: number, zone: string): string {
  return `${dayName(time, zone)} ${wallClock(time, zone).toISOString().slice(11, 16)}`;
}

/** `23 h` for a day on which the clocks changed, and otherwise nothing. */
export function unusualLength({ from, to }: Day): string {
  return to - from === DAY ? "" : `${(to - from) / HOUR} h`;
}

export function periodOf({ from, to, timezone }: Report): string {
  return `${wallClock(from, timezone).toISOString().slice(0, 10)} to ${localTime(to, timezone)}`;
}

/** What a reader must know before trusting the figures. */
export function caveats({ from, to, since, total, timezone }: Report): string[] {
  return [
    ...(since === to ? ["This bot has not run yet, so there is nothing to measure."] : []),
    ...(since > from && since < to ? [`Counted from ${moment(since, timezone)}, the bot's first record.`] : []),
    ...(total.paused > 0 ? [`Paused time, ${duration(total.paused)}, is left out.`] : []),
  ];
}

/** An outage or a pause that is still going on. */
export function ongoing({ outages, pauses, to }: Report): { state: "down" | "paused"; text: string } | undefined {
  const pause = pauses.find(({ open }) => open);
  if (pause) return { state: "paused", text: `Paused now, for ${duration(to - pause.from)}` };
  const outage = outages.find(({ open }) => open);
  return outage && { state: "down", text: `Down now, for ${duration(to - outage.from)}` };
}

export interface Figure {
  label: string;
  value: string;
  details: string[];
}

export function figures({ total, outages, recovery }: Report): Figure[] {
  return [
    {
      label: "Availability",
      value: percent(total.availability),
      details: [count(total.cycles, "cycle"), `${total.degraded} degraded`],
    },
    {
      label: "Outages",
      value: `${outages.length}`,
      details: [total.down > 0 ? `${duration(total.down)} down` : "no time down"],
    },
    {
      label: "Time to recover",
      value: recovery ? duration(recovery.median) : "–",
      details: recovery
        ? [`median of ${recovery.count}`, `longest ${duration(recovery.longest)}`]
        : ["no recovery to time"],
    },
    {
      label: "Nudges",
      value: `${total.nudge}`,
      details: [`and ${count(total.restart, "restart")}`, count(total.wake, "wake")],
    },
  ];
}

/** The days from the bot's first. */
export function daysSinceStart({ days, since, to }: Report): Day[] {
  return days.filter((day) => since < Math.min(day.to, to));
}

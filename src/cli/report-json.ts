import type { FullReport } from "../operator/report/all.ts";
import type { Tally } from "../operator/report/report.ts";
import type { Span } from "../operator/report/spans.ts";
import { busyCycles, type WorkedCycle } from "../operator/report/work.ts";
import { SECOND, stamp } from "../system/time.ts";

export function reportJson(report: FullReport) {
  const { name, timezone, from, to, since, total, recovery, causes, outages, pauses, days, work } = report;
  const times = (span: Span & { open: boolean }) => ({
    started: stamp(span.from),
    ended: span.open ? null : stamp(span.to),
  });
  return {
    name,
    timezone,
    from: stamp(from),
    to: stamp(to),
    since: stamp(since),
    ...tallyJson(total),
    recovery: recovery && {
      count: recovery.count,
      median_seconds: seconds(recovery.median),
      longest_seconds: seconds(recovery.longest),
    },
    causes: causes.map(({ down, ...cause }) => ({ ...cause, down_seconds: seconds(down) })),
    outages: outages.map((outage) => ({ kind: outage.kind, ...times(outage), note: outage.note })),
    pauses: pauses.map((pause) => ({ ...times(pause), reason: pause.reason })),
    days: days.map((day) => ({ date: day.date, ...tallyJson(day), tokens: work.days.get(day.date) ?? "unknown" })),
    tokens: work.tokens,
    work: busyCycles(work).map(cycleJson),
  };
}

export function cycleJson({ at, ended, ...cycle }: WorkedCycle) {
  return { at: stamp(at), ended: ended === undefined ? null : stamp(ended), ...cycle };
}

function tallyJson({ availability, up, down, paused, cycles, degraded, nudge, wake, restart }: Tally) {
  const time = { up_seconds: seconds(up), down_seconds: seconds(down), paused_seconds: seconds(paused) };
  return { availability, ...time, cycles, degraded, nudges: nudge, wakes: wake, restarts: restart };
}

function seconds(span: number): number {
  return Math.round(span / SECOND);
}

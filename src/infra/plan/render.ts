import alarm from "../../../units/alarm.service.hbs";
import job from "../../../units/job.service.hbs";
import path from "../../../units/path.hbs";
import probe from "../../../units/probe.service.hbs";
import timer from "../../../units/timer.hbs";
import watcher from "../../../units/watcher.service.hbs";
import { journalIdentifier } from "../../system/systemd/journal.ts";
import { type Marker, markerLine } from "../../system/systemd/unit-files.ts";
import { SECOND } from "../../system/time.ts";
import { environmentAssignment, execArgument, inputLine, pathValue, timeSpan } from "./escape.ts";
import type { Unit } from "./unit.ts";

const NOTICE = "# Written by `infra install`, which replaces any edit. Change opsbot.json instead.";

/** From a timer's start, at install or at boot, to its first run. */
const FIRST_RUN = 5 * SECOND;

export function renderUnit(unit: Unit, owner: Marker, environment: Record<string, string>): string {
  const marker = unit.kind === "watcher" ? { ...owner, digest: unit.digest } : owner;
  const common = { header: `${NOTICE}\n${markerLine(marker)}`, description: `opsbot ${unit.description}` };
  const running = (words: string[], variables: Record<string, string> = {}) => ({
    ...common,
    command: ["/bin/sh", ...words].map(execArgument).join(" "),
    identifier: journalIdentifier(unit.name),
    environment: Object.entries({ ...environment, ...variables }).map((pair) => environmentAssignment(...pair)),
  });
  // As an argument of sh, the launcher's path may hold anything.
  const service = (args: string[]) => running([owner.launcher, "-C", owner.root, ...args]);
  switch (unit.kind) {
    case "job":
      return job({
        ...service(unit.args),
        limit: timeSpan(unit.limit),
        flag: execArgument(unit.flag),
        alarm: unit.alarm?.name ?? false,
        untold: unit.alarm?.untold ?? false,
      });
    case "alarm":
      return alarm({
        ...running(["-s", "--", ...unit.args], { ...unit.variables, OPSBOT_CORE: owner.launcher }),
        limit: timeSpan(unit.limit),
        script: unit.script.map(inputLine),
      });
    case "probe":
      return probe({
        ...service(unit.args),
        limit: timeSpan(unit.limit),
        tally: unit.tally.map(execArgument).join(" "),
      });
    case "path":
      return path({ ...common, flag: pathValue(unit.flag), changes: unit.changes.map(pathValue) });
    case "watcher":
      return watcher(service(unit.args));
    case "timer":
      return timer({ ...common, first: timeSpan(Math.min(unit.period, FIRST_RUN)), period: timeSpan(unit.period) });
  }
}

import { pathsIn, showUnits } from "../../system/systemd/systemctl.ts";
import { count } from "../../system/text.ts";
import { MINUTE } from "../../system/time.ts";
import type { Unit } from "../plan/unit.ts";

/** What systemd says of a unit at this moment. */
export interface Live {
  /** `loaded`, `not-found`, `bad-setting`, `masked` or `error`. */
  load: string;
  active: string;
  sub: string;
  /** How its last run ended: `success`, `timeout`, `exit 3`. */
  ending: string;
  enabled: boolean;
  needsReload: boolean;
  /** The file that it was loaded from. */
  path: string;
  /** Only its own: some distributions give every service one. */
  dropIns: string[];
  hasNextRun: boolean;
  restarts: number;
  /** How long it has been active. */
  uptime: number;
  pid: number;
}

export type LiveUnits = (name: string) => Live;

const PROPERTIES = [
  "LoadState",
  "ActiveState",
  "SubState",
  "Result",
  "ExecMainStatus",
  "UnitFileState",
  "NeedDaemonReload",
  "FragmentPath",
  "DropInPaths",
  "NextElapseUSecMonotonic",
  "NextElapseUSecRealtime",
  "NRestarts",
  "ActiveEnterTimestampMonotonic",
  "MainPID",
] as const;

/** A watcher is in a loop when it has been restarted this often and has not yet stayed up this long. */
export const LOOP = { restarts: 3, uptime: MINUTE };

/** Asks about any number of units in a fixed number of calls. */
export function readLive(names: readonly string[]): LiveUnits {
  const shown = showUnits(names, PROPERTIES);
  // Node and systemd read the same monotonic clock.
  const now = Number(process.hrtime.bigint()) / 1e6;
  return (name) => {
    const facts = shown.get(name) ?? {};
    const nextRuns = [facts.NextElapseUSecMonotonic, facts.NextElapseUSecRealtime];
    return {
      load: facts.LoadState ?? "not-found",
      active: facts.ActiveState ?? "inactive",
      sub: facts.SubState ?? "dead",
      ending: facts.Result === "exit-code" ? `exit ${facts.ExecMainStatus}` : (facts.Result ?? "success"),
      enabled: facts.UnitFileState === "enabled",
      needsReload: facts.NeedDaemonReload === "yes",
      path: facts.FragmentPath ?? "",
      dropIns: pathsIn(facts.DropInPaths ?? "").filter((path) => path.includes(`/${name}.d/`)),
      hasNextRun: nextRuns.some((time) => time && !["0", "infinity", "n/a"].includes(time)),
      restarts: Number(facts.NRestarts ?? 0),
      uptime: now - Number(facts.ActiveEnterTimestampMonotonic ?? 0) / 1000,
      pid: Number(facts.MainPID ?? 0),
    };
  };
}

/** Why a unit is not doing its job, or undefined when it is. */
export function faultOf(unit: Unit, live: Live): string | undefined {
  if (live.load !== "loaded") return `systemd cannot load it (${live.load})`;
  switch (unit.kind) {
    case "job":
    case "alarm":
    case "probe":
      return live.active === "failed" ? `its last run failed (${live.ending})` : undefined;
    case "path":
      if (live.active === "active") return undefined;
      return live.active === "failed" ? `it has stopped watching (${live.ending})` : "it is stopped";
    case "timer":
      if (live.active !== "active") return "it is stopped, so it has no next run";
      // The next run is worked out only once the present one has ended.
      return live.hasNextRun || live.sub === "running" ? undefined : "it has no next run";
    case "watcher": {
      const waiting = live.sub.startsWith("auto-restart");
      if (live.restarts >= LOOP.restarts && (waiting || (live.active === "active" && live.uptime < LOOP.uptime))) {
        return `it is restarting in a loop (${count(live.restarts, "restart")})`;
      }
      if (waiting) return `it ended (${live.ending}) and waits to be restarted`;
      return live.active === "active" ? undefined : "it is not running";
    }
  }
}

export function isStopped(live: Live): boolean {
  return live.active === "inactive" || live.active === "failed";
}

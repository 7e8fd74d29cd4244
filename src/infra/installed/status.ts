import { existsSync } from "node:fs";
import { join } from "node:path";
import { awayFromHome } from "../../scripts/away.ts";
import type { Bot } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";
import { listFolder } from "../../system/files/files.ts";
import { managerUnitFolder } from "../../system/systemd/systemctl.ts";
import { isMonitorUnit } from "../../system/systemd/unit-names.ts";
import { diffLines } from "../diff.ts";
import type { Unit } from "../plan/unit.ts";
import { staysActive, unrunnableMonitors } from "../plan/units.ts";
import { compare, differs, type Entry } from "./compare.ts";
import { faultOf, isStopped, type Live, readLive } from "./live.ts";

export type State = "current" | "stale" | "missing" | "orphaned" | "overridden" | "disabled" | "failed";

export interface UnitStatus {
  name: string;
  /** Absent for an orphan. */
  kind?: Unit["kind"];
  state: State;
  /** Empty for a current unit. */
  reason: string;
  /** From the installed text to the wanted one, where both exist and differ. */
  diff: string[];
}

export interface InfraStatus {
  /** Every unit is current, and every monitor has its units. */
  ok: boolean;
  units: UnitStatus[];
  /** Monitors that cannot become units. */
  problems: string[];
}

/** A unit's state, with the facts that it was judged on. */
export interface Inspected extends Pick<UnitStatus, "state" | "reason"> {
  entry: Entry;
  live: Live;
}

export function infraStatus(bot: Bot): InfraStatus {
  const { units: inspected, problems } = inspectUnits(bot);
  const units = inspected.map(({ entry, state, reason }): UnitStatus => {
    const { name, wanted, file, conflict } = entry;
    const diff = wanted && file && !conflict && differs(entry) ? diffLines(file.text, wanted.text) : [];
    return { name, kind: wanted?.unit.kind, state, reason, diff };
  });
  return { ok: problems.length === 0 && units.every((unit) => unit.state === "current"), units, problems };
}

/** Each unit's state, from a fixed number of systemctl calls. Throws an `unusable` Fault when systemd cannot be asked. */
export function inspectUnits(bot: Bot): { units: Inspected[]; problems: string[] } {
  const record = installation.read(bot);
  const read = (folder: string) => {
    const comparison = compare(bot, folder, record?.environment ?? {}, record?.launcher);
    const liveOf = readLive(comparison.entries.map((entry) => entry.name));
    return {
      ...comparison,
      liveOf,
      inUse: comparison.entries.some(({ name }) => liveOf(name).path === join(folder, name)),
    };
  };
  // If units were loaded from the folder of the last install, the manager need not be asked which folder it reads.
  const recorded = record?.folder ? read(record.folder) : undefined;
  const { folder, entries, problems, liveOf } = recorded?.inUse ? recorded : read(managerUnitFolder());
  const unrunnable = unrunnableMonitors(bot);
  // Away from home, monitor.d/ is another branch's, and says nothing about the monitors' units.
  const isAway = awayFromHome(bot) !== undefined;
  const units = entries
    .filter(({ name }) => !(isAway && isMonitorUnit(bot.settings.name, name)))
    .filter((entry) => entry.wanted || entry.file || !isStopped(liveOf(entry.name)))
    .map((entry): Inspected => {
      const { name, wanted, file } = entry;
      const shown = liveOf(name);
      const live = { ...shown, dropIns: dropInsOf(folder, name, shown) };
      const broken = unrunnable.find(({ service }) => name === service);
      const [state, reason]: [State, string] =
        broken && file
          ? [wanted ? "failed" : "orphaned", `${broken.file} cannot run: ${broken.why}`]
          : judge(entry, live, record?.unapplied?.includes(name) ?? false);
      return { entry, live, state, reason };
    });
  return { units, problems: isAway ? [] : problems };
}

/** A unit's own drop-ins, with those that systemd has yet to load. */
export function dropInsOf(folder: string, name: string, live: Live): string[] {
  const own = join(folder, `${name}.d`);
  const written = existsSync(own) ? listFolder(own).filter((file) => file.endsWith(".conf")) : [];
  return [...new Set([...live.dropIns.filter(existsSync), ...written.map((file) => join(own, file))])];
}

function judge(entry: Entry, live: Live, unapplied: boolean): [State, string] {
  const { wanted, file, conflict } = entry;
  if (!wanted) return ["orphaned", "nothing in opsbot.json or monitor.d/ calls for it"];
  if (!file || conflict) return ["missing", conflict ?? "it is not installed"];
  if (!file.marker) return ["stale", "it was not written by opsbot-core"];
  if (!existsSync(file.marker.launcher)) return ["failed", `its program ${file.marker.launcher} is gone`];
  if (differs(entry)) {
    const edited = wanted.unit.kind === "watcher" && wanted.unit.digest !== file.marker.digest;
    return ["stale", edited ? "its script has changed" : "it differs from what the settings give"];
  }
  if (unapplied) return ["stale", "an install has not finished with it"];
  if (staysActive(wanted.unit) && !live.enabled) return ["disabled", "it will not start at boot"];

  const override = live.dropIns.length > 0 ? `it is changed by ${live.dropIns.join(", ")}` : "";
  const fault = faultOf(wanted.unit, live);
  if (fault) return ["failed", override ? `${fault}, and ${override}` : fault];
  if (override) return ["overridden", override];
  return live.needsReload ? ["stale", "systemd has not reloaded it since it changed"] : ["current", ""];
}

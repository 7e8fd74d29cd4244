export type UnitType = "service" | "timer" | "path";

/** What the names of all a bot's units start with. */
export function unitPrefix(bot: string): string {
  return `opsbot-${bot}-`;
}

/** `role` is a job such as `watchdog`, or a monitor's from `monitorRole`. */
export function unitName(bot: string, role: string, type: UnitType = "service"): string {
  return `${unitPrefix(bot)}${role}.${type}`;
}

/** A monitor with a span is a probe, and one without is a watcher. */
export function monitorRole({ name, span }: { name: string; span?: string }): string {
  return `${span === undefined ? "monitor" : "probe"}-${name}`;
}

export function isMonitorUnit(bot: string, unit: string): boolean {
  return ["monitor-", "probe-"].some((kind) => unit.startsWith(unitPrefix(bot) + kind));
}

/** A runtime's server may serve several bots. The underscore keeps its name apart from every bot's prefix. */
export function serverUnitName(program: string, id: string): string {
  return `opsbot_${program}_${id}.service`;
}

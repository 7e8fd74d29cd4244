import type { Table } from "./load.ts";

/** Every command's file, in the order of `--help`. A command loads only its own file, and what that imports. */
export const TABLE: Table = {
  "Staying alive": {
    status: () => import("./commands/status.ts"),
    infra: () => import("./commands/infra.ts"),
    watchdog: () => import("./commands/watchdog.ts"),
    nudge: () => import("./commands/nudge.ts"),
    start: () => import("./commands/start.ts"),
    attach: () => import("./commands/attach.ts"),
    pause: () => import("./commands/pause.ts"),
    resume: () => import("./commands/resume.ts"),
    budget: () => import("./commands/budget.ts"),
    escalate: () => import("./commands/escalate.ts"),
    journal: () => import("./commands/journal.ts"),
    send: () => import("./commands/send.ts"),
    "await-wake": () => import("./commands/await-wake.ts"),
  },
  "The cycle": {
    cycle: () => import("./commands/cycle.ts"),
    check: () => import("./commands/check.ts"),
    "next-delay": () => import("./commands/next-delay.ts"),
  },
  "Cold start": {
    "cold-start": () => import("./commands/cold-start.ts"),
    gate: () => import("./commands/gate.ts"),
    "hook event": () => import("./commands/hook-event.ts"),
  },
  Monitors: {
    emit: () => import("./commands/emit.ts"),
    monitor: () => import("./commands/monitor.ts"),
    "*": () => import("./monitor-parts.ts"),
  },
  State: {
    report: () => import("./commands/report.ts"),
    usage: () => import("./commands/usage.ts"),
    lock: () => import("./commands/lock.ts"),
    items: () => import("./commands/items.ts"),
    outage: () => import("./commands/outage.ts"),
    state: () => import("./commands/state.ts"),
    log: () => import("./commands/log.ts"),
  },
  Setup: {
    init: () => import("./commands/init.ts"),
    doctor: () => import("./commands/doctor.ts"),
    drill: () => import("./commands/drill.ts"),
    "drill-inside": () => import("./commands/drill-inside.ts"),
    hook: () => import("./commands/hook.ts"),
    upgrade: () => import("./commands/upgrade.ts"),
    uninstall: () => import("./commands/uninstall.ts"),
    channel: () => import("./commands/channel.ts"),
    settings: () => import("./commands/settings.ts"),
    scripts: () => import("./commands/scripts.ts"),
    completion: async () => ({ commands: (await import("./commands/completion.ts")).commandsFor(TABLE) }),
  },
};

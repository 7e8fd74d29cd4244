import type { Facts } from "../../../../src/liveness/facts.ts";
import type { Prompt } from "../../../../src/liveness/nudge/records.ts";
import type { Evidence } from "../../../../src/liveness/stalls/judge.ts";
import { type Alerts, NO_ALERTS } from "../../../../src/state/alerts.ts";
import type { Step } from "../../../../src/state/recovery.ts";
import type { Session } from "../../../../src/state/sessions.ts";
import { NO_WAKES } from "../../../../src/state/wakes.ts";
import { START } from "./scenario.ts";

/** What the product stores. It outlives a reboot. */
export interface Disk
  extends Pick<Facts, "last" | "lastCheck" | "completedAt" | "cycles" | "wakes" | "timeJump" | "restarts"> {
  lock?: { started: number; extendedUntil?: number; beginning?: boolean };
  /** The process that began the last cycle. */
  pid?: number;
  /** The last check that found new items. */
  arrival?: number;
  /** On systemd's clock, the open items, each with the last cycle that showed it. */
  items: { opened: number; cycle?: number }[];
  prompts: Prompt[];
  /** The hooks report when a turn begins and ends, but never that one has failed. */
  turn?: Session["turn"];
  samples: Omit<Evidence, "trails">;
  recovery: Step[];
  alerts: Alerts;
}

export function emptyDisk(): Disk {
  return {
    cycles: 0,
    wakes: NO_WAKES,
    restarts: { times: [] },
    items: [],
    prompts: [],
    samples: { commands: [] },
    recovery: [],
    alerts: NO_ALERTS,
  };
}

/** The counterpart of `storedFacts`, and the only place where the simulation builds facts. */
export function factsFrom(disk: Disk, settings: Facts["settings"], livePid: number | undefined): Facts {
  const { lock, last, cycles } = disk;
  const agentAlive = disk.pid !== undefined && disk.pid === livePid;
  const waiting = disk.items.find(({ cycle }) => !lock || cycle !== cycles);
  return {
    settings,
    host: "simulated",
    command: "opsbot-core",
    last,
    lastCheck: disk.lastCheck,
    workSince: waiting && Math.max(waiting.opened, last?.at ?? 0),
    completedAt: disk.completedAt,
    firstWatchedAt: last ? undefined : START,
    cycles,
    agentAlive,
    lock: lock && {
      pid: String(disk.pid),
      session: "",
      started: lock.started,
      agent: agentAlive ? "alive" : "gone",
      beginCommand: lock.beginning && agentAlive ? "alive" : undefined,
      work: { state: "live" },
      progress: { serial: cycles, lock: "", extendedUntil: lock.extendedUntil },
    },
    unanswered: disk.prompts.filter((prompt) => prompt.cycle === cycles && prompt.at > (last?.at ?? 0)),
    lastPrompt: disk.prompts.at(-1),
    wakes: disk.wakes,
    pause: null,
    timeJump: disk.timeJump,
    restarts: disk.restarts,
    recovery: disk.recovery,
    session: { id: "", turn: disk.turn },
    agent: undefined,
  };
}

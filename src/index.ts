// What the bundled monitors, and any other program, may use of the core.

export type { Answer, Handler, HookEvent } from "./agent/dispatch.ts";
export type { Client } from "./agent/hook.ts";
export type { Slot } from "./agent/hook-files/entries.ts";
export type { Section } from "./agent/pack-budget.ts";
export { escalate } from "./liveness/escalate.ts";
export { wake } from "./liveness/nudge.ts";
export { type EmitOptions, type Emitted, emit } from "./loop/emit.ts";
export { renderMetrics } from "./operator/metrics.ts";
export type { BundledMonitor } from "./operator/monitors.ts";
export { isWell, readStatus, type Status } from "./operator/status.ts";
export { schemaFaults } from "./settings/faults.ts";
export { described, optionsOf } from "./settings/options.ts";
export { type Bot, openBot, openBotOrLastGood, settingsCopyPath } from "./state/bot.ts";
export { stateFile } from "./state/store.ts";
export { type Ending, runChild } from "./system/child.ts";
export { codeOf, Fault, messageOf } from "./system/fault.ts";
export { ifPresent, listFolder, readText, replaceFile } from "./system/files.ts";
export { alone } from "./system/flock.ts";
export { pathFrom, stateHome } from "./system/folders.ts";
export { git, withoutRepository } from "./system/git.ts";
export { launcher } from "./system/package.ts";
export { fateOf, identify, ownIdentity } from "./system/process.ts";
export { findRepo, type Repo, readAtHead } from "./system/repo.ts";
export { readSecrets, redact, secretsPath } from "./system/secrets.ts";
export { count, linesOf, oneLine, parseJson, printable, shortHash } from "./system/text.ts";
export type { Clock } from "./system/time.ts";
export { DAY, duration, MINUTE, SECOND, stamp } from "./system/time.ts";

// What the bundled monitors, and any other program, may use of the core.

export { contextLimit } from "./agent/clients/output-limit.ts";
export { cursorAt, cursorHolds, identifyTranscript, readTranscript } from "./agent/clients/transcript.ts";
export type { TranscriptEvent } from "./agent/clients/transcript-format.ts";
export type { Answer, Handler, HookEvent } from "./agent/dispatch.ts";
export type { Client } from "./agent/hook.ts";
export type { Slot } from "./agent/hook-files/entries.ts";
export type { Section } from "./agent/pack-budget.ts";
export { explainFailure } from "./lifecycle/failure.ts";
export type { EmitOptions, Emitted } from "./loop/emit.ts";
export { emit, escalate, readStatus, wake } from "./on-demand.ts";
export { renderMetrics } from "./operator/metrics.ts";
export type { BundledMonitor } from "./operator/monitors.ts";
export type { Status } from "./operator/status.ts";
export { isWell } from "./operator/well.ts";
export { schemaFaults } from "./settings/faults.ts";
export { described, optionsOf } from "./settings/options.ts";
export { type Bot, openBot, openBotOrLastGood, settingsCopyPath } from "./state/bot.ts";
export { claimEvent } from "./state/hook-claims.ts";
export { unseenKeys } from "./state/seen.ts";
export { stateFile } from "./state/store.ts";
export { type Ending, runChild } from "./system/child.ts";
export { commandLine } from "./system/command-line.ts";
export { codeOf, Fault, messageOf } from "./system/fault.ts";
export { ifPresent, listFolder, readText, removeFile, replaceFile } from "./system/files.ts";
export { alone } from "./system/flock.ts";
export { pathFrom, stateHome } from "./system/folders.ts";
export { git, withoutRepository } from "./system/git.ts";
export { withMutex } from "./system/mutex.ts";
export { readOfferedInput } from "./system/offered-input.ts";
export { launcher } from "./system/package.ts";
export { ancestorNamed, fateOf, identify, ownIdentity, pidOf } from "./system/process.ts";
export { findRepo, isInGit, type Repo, readAtHead } from "./system/repo.ts";
export { parseSecrets, readSecrets, redact, secretsPath } from "./system/secrets.ts";
export { isDiskFault } from "./system/spare.ts";
export { count, linesOf, oneLine, parseJson, printable, shellQuote, shortHash } from "./system/text.ts";
export type { Clock } from "./system/time.ts";
export { DAY, duration, HOUR, MINUTE, SECOND, stamp } from "./system/time.ts";

/** Loaded when it is called, since every command loads this file. */
export const runHeadless: typeof import("./agent/clients/headless.ts").runHeadless = async (...args) =>
  (await import("./agent/clients/headless.ts")).runHeadless(...args);

// All that a monitor may use of the core. The linter lets a monitor import nothing else from src/.

export type { Slot } from "./agent/hook-files/entries.ts";
export { joinBot, joinHooks, leaveBot } from "./agent/hook-files/joining.ts";
export { removeSealed, type SealedFile, sealState, writeSealed } from "./agent/hook-files/sealed.ts";
export { setStatusLine } from "./agent/hook-files/status-line.ts";
export { launcherInProject, type Place, type Target, targetFor } from "./agent/hook-files/target.ts";
export { claimEvent } from "./agent/hooks/claims.ts";
export type { Answer, Handler, HookEvent } from "./agent/hooks/dispatch.ts";
export type { Client } from "./agent/hooks/input.ts";
export type { Section } from "./agent/reground/budget.ts";
export { fit } from "./alerts/channels/fit.ts";
export { post } from "./alerts/channels/post.ts";
export { escalate } from "./alerts/escalate.ts";
export type { TranscriptEvent } from "./clients/client.ts";
export { sandboxOptions } from "./clients/codex/sandbox.ts";
export { runHeadless } from "./clients/headless.ts";
export { contextLimit } from "./clients/session.ts";
export { cursorAt, cursorHolds, identifyTranscript, readTranscript } from "./clients/transcript.ts";
export { type Call, type Command, command, DRY_RUN, HOOK_PLACE, type Reply } from "./command.ts";
export { unseenKeys } from "./ledger/seen.ts";
export { wake } from "./liveness/nudge/act.ts";
export type { EmitOptions, Emitted } from "./loop/items/emit.ts";
export { emit, emitRedacted } from "./loop/items/emit.ts";
export type { BundledMonitor } from "./operator/monitors.ts";
export { renderMetrics } from "./operator/status/metrics.ts";
export type { Status } from "./operator/status/status.ts";
export { readStatus } from "./operator/status/status.ts";
export { isWell } from "./operator/status/well.ts";
export { explainFailure } from "./scripts/failure.ts";
export { schemaFaults } from "./settings/faults.ts";
export { described, optionsOf } from "./settings/options.ts";
export { type Bot, openBot, openBotOrLastGood, settingsCopyPath } from "./state/bot/open.ts";
export { stateFile } from "./state/store/state-file.ts";
export { codeOf, Fault, messageOf } from "./system/fault.ts";
export { withFileLock } from "./system/files/file-lock.ts";
export { ifPresent, listFolder, readText, removeFile, replaceFile } from "./system/files/files.ts";
export { configHome, pathFrom, stateHome } from "./system/files/folders.ts";
export { isDiskFault } from "./system/files/memory-fallback.ts";
export { withMutex } from "./system/files/mutex.ts";
export { git, gitArguments, gitEnvironment, withoutRepository } from "./system/git/git.ts";
export { findRepo, isInGit, type Repo, readAtHead } from "./system/git/repo.ts";
export { commandLine } from "./system/launcher/command-line.ts";
export { installForwarder, lastingLauncher } from "./system/launcher/lasting.ts";
export { launcher, packageRoot } from "./system/package.ts";
export { type Ending, runChild } from "./system/process/child.ts";
export { ancestorNamed, identify, ownIdentity, pidOf, processState } from "./system/process/identity.ts";
export { readOfferedInput } from "./system/process/offered-input.ts";
export { parseSecrets, readSecrets, redact, type Secrets, secretsPath } from "./system/secrets.ts";
export {
  count,
  decode,
  linesOf,
  oneLine,
  parseJson,
  printable,
  shellQuote,
  shortHash,
  suggestion,
} from "./system/text.ts";
export type { Clock } from "./system/time.ts";
export { DAY, duration, HOUR, MINUTE, SECOND, stamp } from "./system/time.ts";

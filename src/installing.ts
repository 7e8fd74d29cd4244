// What a monitor's installer may use of the core. It is apart from index.ts, so that no hook has to load it.

export { joinBot, joinHooks, leaveBot } from "./agent/hook-files/joining.ts";
export { removeSealed, type SealedFile, sealState, writeSealed } from "./agent/hook-files/sealed.ts";
export { setStatusLine } from "./agent/hook-files/status-line.ts";
export { launcherInProject, type Place, type Target, targetFor } from "./agent/hook-files/target.ts";
export { sandboxOptions } from "./clients/codex/sandbox.ts";
export { configHome } from "./system/files/folders.ts";
export { installForwarder, lastingLauncher } from "./system/launcher/lasting.ts";
export { packageRoot } from "./system/package.ts";

import { join } from "node:path";
import { messageOf } from "../../system/fault.ts";
import { listFolder, readText, removeFile, replaceFile } from "../../system/files/files.ts";
import { removeDeadTemporaryFiles } from "../../system/files/temporary.ts";
import { changeUnits, reloadManager, systemctl } from "../../system/systemd/systemctl.ts";
import { differs } from "../installed/compare.ts";
import { isStopped, type LiveUnits } from "../installed/live.ts";
import { type Change, needing } from "./changes.ts";

/** Carries out the changes, with a fixed number of systemctl calls. `before` is the state they were chosen for. */
export function applyChanges(folder: string, changes: readonly Change[], before: LiveUnits): void {
  // Leftovers stop first, since a renamed watcher may need the port or the lock that its old self holds.
  const leftovers = needing(changes, "remove");
  const loaded = (name: string) => before(name).load === "loaded" || !isStopped(before(name));
  stopUnits(names(leftovers).filter(loaded));
  const unlinked = needing(changes, "remove", "take over").filter(({ name, file }) => file && before(name).enabled);
  changeUnits("disable --no-reload", names(unlinked));
  clearFailures(names(needing(changes, "remove", "reset")));

  for (const change of changes.filter(differs)) setFile(folder, change.name, change.wanted?.text);
  sweep(folder, changes);
  changeUnits("enable --no-reload", names(needing(changes, "enable")));
  // A reload restarts the countdown of other timers too, so it is done only when needed.
  if (needing(changes, "remove", "create", "update", "take over", "reload", "enable").length > 0) reloadManager();
  changeUnits("restart", names(needing(changes, "start", "restart")));
}

/** Puts files and units back as they were. It goes on past a step that fails, and returns what went wrong. */
export function revertChanges(folder: string, changes: readonly Change[], before: LiveUnits): string[] {
  const errors: string[] = [];
  const attempt = (step: () => void) => {
    try {
      step();
    } catch (error) {
      errors.push(messageOf(error));
    }
  };
  const present = (name: string) => readText(join(folder, name)) !== undefined;
  const started = names(needing(changes, "create", "start")).filter((name) => isStopped(before(name)) && present(name));
  const enabled = names(needing(changes, "enable")).filter((name) => !before(name).enabled && present(name));
  const previous = changes.filter((change) => change.file);
  const running = names(needing(previous, "remove", "restart")).filter((name) => !isStopped(before(name)));

  attempt(() => stopUnits(started));
  attempt(() => changeUnits("disable --no-reload", enabled));
  clearFailures(started);
  for (const { name, file } of changes.filter(differs)) attempt(() => setFile(folder, name, file?.text));
  const wereEnabled = names(previous).filter((name) => before(name).enabled);
  attempt(() => changeUnits("enable --no-reload", wereEnabled));
  attempt(reloadManager);
  // A oneshot that was in mid-run is left to its timer.
  const resident = running.filter((name) => before(name).sub !== "start");
  attempt(() => changeUnits("restart", resident));
  return errors;
}

function names(changes: readonly Change[]): string[] {
  return changes.map((change) => change.name);
}

/** Triggers go first, or one could start its service again. */
function stopUnits(units: readonly string[]): void {
  const services = units.filter((name) => name.endsWith(".service"));
  changeUnits(
    "stop",
    units.filter((name) => !services.includes(name)),
  );
  changeUnits("stop", services);
}

function setFile(folder: string, name: string, text: string | undefined): void {
  const path = join(folder, name);
  if (text === undefined) removeFile(path);
  else if (readText(path) !== text) replaceFile(path, text, 0o644);
}

/** systemctl complains of each unit that it has already forgotten, and still clears the others. */
function clearFailures(units: readonly string[]): void {
  if (units.length > 0) systemctl(["reset-failed", "--", ...units]);
}

/** Removes the drafts of a killed install, and the links to removed units that `disable` cannot see without a file. */
function sweep(folder: string, changes: readonly Change[]): void {
  removeDeadTemporaryFiles(folder);
  for (const item of listFolder(folder)) {
    if (!item.endsWith(".wants")) continue;
    for (const name of names(needing(changes, "remove"))) removeFile(join(folder, item, name));
  }
}

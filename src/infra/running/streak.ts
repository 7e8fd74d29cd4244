import { join } from "node:path";
import { flagPath } from "../../state/flags.ts";
import { readText, removeFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";

/** A probe's failures since its last success. systemd forgets a result as soon as the next run starts. */
export interface Streak {
  failures: number;
  /** How the last one ended: `timeout`, `exit 3`. */
  ending: string;
}

/** A run that was stopped is not counted. The watchdog is run at the second failure, and when such a streak ends. */
const TALLY = [
  'n=0; [ ! -s "$1" ] || read -r n _ <"$1";',
  "case $SERVICE_RESULT:$EXIT_STATUS in signal:TERM) ;;",
  'success:*) [ ! -e "$1" ] || rm "$1"; [ "$n" -lt 2 ] || : >>"$2" ;;',
  '*) echo "$((n + 1)) $SERVICE_RESULT $EXIT_STATUS" >"$1.new" && mv "$1.new" "$1"; [ "$n" != 1 ] || : >>"$2" ;;',
  "esac",
].join(" ");

/** The command that keeps the streak, for the probe's `ExecStopPost=`. */
export function tallyCommand(repo: Repo, unit: string): string[] {
  return ["/bin/sh", "-c", TALLY, "tally", streakPath(repo, unit), flagPath(repo, "watchdog")];
}

/** Undefined until the probe has failed twice in a row. */
export function readStreak(repo: Repo, unit: string): Streak | undefined {
  const [failures, result = "", status] = (readText(streakPath(repo, unit)) ?? "").trim().split(" ");
  if (!(Number(failures) >= 2)) return undefined;
  return { failures: Number(failures), ending: result === "exit-code" ? `exit ${status}` : result };
}

export function forgetStreak(repo: Repo, unit: string): void {
  removeFile(streakPath(repo, unit));
}

function streakPath(repo: Repo, unit: string): string {
  return join(repo.stateDir, `${unit}.failures`);
}

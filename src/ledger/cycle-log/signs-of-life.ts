import type { Repo } from "../../system/git/repo.ts";
import { type LoggedCycle, recordsBackwards } from "./records.ts";

/** The agent's records and the unit's checks, newest first. A gap between two is a time when nothing read the inputs. */
export function* signsOfLife(repo: Repo, now = repo.now()): Generator<LoggedCycle> {
  for (const record of recordsBackwards(repo, now)) if (record.by === "agent" || record.by === "unit") yield record;
}

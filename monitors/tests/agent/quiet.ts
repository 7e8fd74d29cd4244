// Marks by which the launcher answers a tool call's hooks with no Node. Its side is `tests_quiet` in scripts/opsbot-core.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder, pidOf, readText, removeFile } from "../../../src/monitor-api.ts";
import { CONFIG_FILE, type Config } from "../config.ts";
import { hasMonitor } from "../project.ts";
import type { Board, Project } from "../results.ts";
import { supervisorFile } from "../watch/sessions.ts";
import type { Turn } from "./turn-event.ts";

/** Says that the listener has heard all of `board`. The mark holds while there is no later notice, and its supervisor lives. */
export function markQuiet(project: Project, { session, listener }: Turn, { gate }: Config, board: Board): void {
  const name = listener === session ? `session_id=${session}` : `agent_id=${listener.slice(session.length + 1)}`;
  // A bot's rules count from the commit, which the launcher would not notice.
  const mayProtect =
    gate.protected_actions.length > 0 ||
    (project.bot && readText(join(project.root, CONFIG_FILE))?.includes("protected_actions"));
  if (mayProtect || !/^\w+=[\w-]{1,100}$/.test(name)) return;
  const supervisor = hasMonitor(project) ? null : supervisorFile.read(project);
  mkdirSync(folderOf(project), { recursive: true });
  writeFileSync(
    join(folderOf(project), name),
    `${board.notices.at(-1)?.serial ?? 0} ${supervisor ? pidOf(supervisor) : ""}\n`,
  );
}

/** Costs each listener one start of Node, so that no mark outlives its turn. */
export function clearQuiet(project: Project): void {
  for (const name of listFolder(folderOf(project))) removeFile(join(folderOf(project), name));
}

const folderOf = (project: Project) => join(project.stateDir, "quiet");

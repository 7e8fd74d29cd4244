import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { CLIENT_VARIABLES } from "../../settings/names.ts";
import { readText } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";
import { readProcess, variableOf } from "../../system/process/list.ts";
import type { SessionFile } from "../client.ts";

const schema = z.object({
  sessionId: z.string(),
  procStart: z.string(),
  status: z.catch(z.string(), ""),
  messagingSocketPath: z.catch(z.optional(z.string()), undefined),
});

/** `shell` is the rest after a turn that left a command running in the background. */
const STATUSES = new Map<string, SessionFile["status"]>([
  ["idle", "idle"],
  ["shell", "idle"],
  ["busy", "busy"],
  ["waiting", "waiting"],
]);

export function sessionFile(pid: number): SessionFile | undefined {
  const folder = variableOf(pid, CLIENT_VARIABLES.claude.home) ?? join(variableOf(pid, "HOME") ?? homedir(), ".claude");
  const file = schema.safeParse(parseJson(readText(join(folder, "sessions", `${pid}.json`)) ?? "")).data;
  // A killed client leaves its file behind, and its pid goes to another process.
  if (!file || Number(file.procStart) !== readProcess(pid)?.startTicks) return undefined;
  return { session: file.sessionId, status: STATUSES.get(file.status), inbox: file.messagingSocketPath };
}

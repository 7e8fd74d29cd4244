import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type ClientProcess, clientOf, workingFolder } from "../clients/processes.ts";
import type { Bot } from "../state/bot/open.ts";
import { isAlive, loopSession } from "../state/sessions.ts";
import { pidOf } from "../system/process/identity.ts";
import { folderOf } from "../system/process/list.ts";
import type { AgentView } from "./runtime.ts";

export type Place = "root" | "inside" | "elsewhere" | "untold";

/** Where a folder lies in relation to the bot's checkout. */
export function placeOfFolder(reported: string | null | undefined, root: string): Place {
  if (!reported) return "untold";
  const [folder, checkout] = [realPath(reported), realPath(root)];
  if (folder === checkout) return "root";
  return folder.startsWith(`${checkout}/`) ? "inside" : "elsewhere";
}

export function runsLoop(bot: Bot, pids: readonly number[]): boolean {
  const session = loopSession(bot);
  return session?.process !== undefined && isAlive(session) && pids.includes(pidOf(session.process));
}

/** The client's process is asked first, and then the `folder` that the runtime reports. */
export function worksElsewhere(bot: Bot, clients: readonly ClientProcess[], folder?: string | null): boolean {
  const innermost = clients.at(-1);
  return placeOfFolder((innermost && workingFolder(innermost)) ?? folder, bot.root) === "elsewhere";
}

/** Whether a process is seen to work in the checkout. A client may have been given a folder other than its own. */
export function worksInCheckout(bot: Bot, pid: number): boolean {
  const client = clientOf(pid);
  const place = placeOfFolder(client ? workingFolder({ pid, client }) : folderOf(pid), bot.root);
  return place === "root" || place === "inside";
}

export function elsewhereView(who: string, pane: string): AgentView {
  return { state: "unknown", detail: `${who} is in pane ${pane}, but works in another folder` };
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

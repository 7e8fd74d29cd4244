// An agent that exits leaves its shell behind. Our panes are known by a label, since no id outlasts a server's restart.
import * as z from "zod/mini";
import { listProcesses } from "../../system/process/list.ts";
import { closePane } from "./api.ts";
import { call, type Server } from "./call.ts";

const paneList = z.object({
  panes: z.array(z.object({ pane_id: z.string(), label: z.nullish(z.string()), agent: z.nullish(z.string()) })),
});

const processInfo = z.object({
  process_info: z.object({ shell_pid: z.nullish(z.number()), foreground_process_group_id: z.nullish(z.number()) }),
});

/** Marks `pane` as the agent's, and closes those of its earlier starts in which nobody runs anything. */
export async function replaceOwnPane(server: Server, agent: string, pane: string): Promise<void> {
  const label = `opsbot ${agent}`;
  const { panes } = await call(server, "pane.list", {}, paneList);
  await call(server, "pane.rename", { pane_id: pane, label }, z.object({}));
  for (const { pane_id } of panes.filter((each) => each.label === label && !each.agent)) {
    if (await holdsOnlyItsShell(server, pane_id)) await closePane(server, pane_id);
  }
}

async function holdsOnlyItsShell(server: Server, pane_id: string): Promise<boolean> {
  const { process_info: info } = await call(server, "pane.process_info", { pane_id }, processInfo);
  if (!info.shell_pid || info.foreground_process_group_id !== info.shell_pid) return false;
  return listProcesses().every(({ parent }) => parent !== info.shell_pid);
}

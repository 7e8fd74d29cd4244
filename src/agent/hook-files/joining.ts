import { relative } from "node:path";
import { CODEX_TRUST } from "../../clients/hook-setup.ts";
import { CLIENTS, type Client, LOOP } from "../hooks/input.ts";
import type { Slot } from "./entries.ts";
import { readHookFile } from "./file.ts";
import { setSlots } from "./install.ts";
import { membersIn } from "./members.ts";
import { hookFilePath, type Target } from "./target.ts";

/** Puts a monitor in these slots of one client's file, or with none takes it out, and gives lines that say so. */
export function joinHooks(
  target: Target,
  member: string,
  slots: readonly Slot[],
  dryRun: boolean,
): { lines: string[]; problems: string[] } {
  const { file, changes, problems } = setSlots(target, member, slots, dryRun);
  const [changed, wanted] = [changes.length > 0, slots.length > 0];
  const [done, needless] = wanted
    ? ["joined the hooks", "already in the hooks"]
    : ["left the hooks", "not in the hooks"];
  const advice = target.client === "codex" && wanted && changed ? CODEX_TRUST : [];
  return { lines: [`${changed ? done : needless} in ${file}`, ...advice], problems };
}

/** Puts a monitor in a bot's own hook file, for each client that has the loop's hooks, or else for Claude Code. */
export function joinBot(root: string, member: string, slots: readonly Slot[]): { clients: Client[]; lines: string[] } {
  const hasLoop = (client: Client) =>
    (["project", "global"] as const).some((scope) =>
      membersIn(readHookFile(hookFilePath({ client, scope, root })).text).includes(LOOP),
    );
  const inUse = CLIENTS.filter(hasLoop);
  const clients: Client[] = inUse.length > 0 ? inUse : ["claude"];
  const lines = clients.flatMap((client) => {
    const { file, changes, problems } = setSlots({ client, scope: "project", root }, member, slots);
    const advice = client === "codex" ? CODEX_TRUST : [];
    return [...(changes.length > 0 ? [`joined the hooks in ${relative(root, file)}`, ...advice] : []), ...problems];
  });
  return { clients, lines };
}

/** Takes a monitor out of a bot's own hook files, and gives lines that say so. */
export function leaveBot(root: string, member: string): string[] {
  return CLIENTS.flatMap((client) => {
    const { file, changes } = setSlots({ client, scope: "project", root }, member, []);
    return changes.length > 0 ? [`left the hooks in ${relative(root, file)}`] : [];
  });
}

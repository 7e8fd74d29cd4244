import { relative } from "node:path";
import { CLIENTS } from "../../clients/index.ts";
import { CLIENT_NAMES, type ClientName, DEFAULT_CLIENT } from "../../settings/names.ts";
import { LOOP } from "../hooks/input.ts";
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
  const advice = wanted && changed ? CLIENTS[target.client].hooks.trustAdvice : [];
  return { lines: [`${changed ? done : needless} in ${file}`, ...advice], problems };
}

/** Puts a monitor in a bot's own hook file, for each client that has the loop's hooks, or else for the default one. */
export function joinBot(
  root: string,
  member: string,
  slots: readonly Slot[],
): { clients: ClientName[]; lines: string[] } {
  const hasLoop = (client: ClientName) =>
    (["project", "global"] as const).some((scope) =>
      membersIn(readHookFile(hookFilePath({ client, scope, root })).text).includes(LOOP),
    );
  const inUse = CLIENT_NAMES.filter(hasLoop);
  const clients: ClientName[] = inUse.length > 0 ? inUse : [DEFAULT_CLIENT];
  const lines = clients.flatMap((client) => {
    const { file, changes, problems } = setSlots({ client, scope: "project", root }, member, slots);
    const advice = CLIENTS[client].hooks.trustAdvice;
    return [...(changes.length > 0 ? [`joined the hooks in ${relative(root, file)}`, ...advice] : []), ...problems];
  });
  return { clients, lines };
}

/** Takes a monitor out of a bot's own hook files, and gives lines that say so. */
export function leaveBot(root: string, member: string): string[] {
  return CLIENT_NAMES.flatMap((client) => {
    const { file, changes } = setSlots({ client, scope: "project", root }, member, []);
    return changes.length > 0 ? [`left the hooks in ${relative(root, file)}`] : [];
  });
}

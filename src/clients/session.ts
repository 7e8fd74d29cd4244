// What the variables of a hook or a command say about the session that runs it.
import { CLIENT_NAMES, CLIENT_VARIABLES, type ClientName, DEFAULT_CLIENT } from "../settings/names.ts";
import { findAncestor } from "../system/process/identity.ts";
import { readProc } from "../system/process/list.ts";
import type { OutputLimit } from "./client.ts";
import { CLIENTS } from "./index.ts";
import { clientOf } from "./processes.ts";

/** A client that another one started has the variables of both. The later in the list is taken to be the inner. */
export function callingSessions(): { client: ClientName; session: string }[] {
  return CLIENT_NAMES.toReversed().flatMap((client) => {
    const session = process.env[CLIENT_VARIABLES[client].session];
    return session ? [{ client, session }] : [];
  });
}

export function callingClient(): ClientName {
  return callingSessions()[0]?.client ?? DEFAULT_CLIENT;
}

/** A client that does not give its pid may serve several sessions from one process. */
export function givesPid(client: ClientName): boolean {
  return CLIENT_VARIABLES[client].pid !== undefined;
}

/** The process of a client that does not give its pid, found among our ancestors. */
export function ancestorClient(client: ClientName): string | undefined {
  return givesPid(client)
    ? undefined
    : findAncestor((pid) => readProc(`${pid}/comm`).startsWith(client) || clientOf(pid) === client);
}

export function callingProject(): string | undefined {
  return Object.values(CLIENTS)
    .map(({ hooks }) => hooks.projectVariable && process.env[hooks.projectVariable])
    .find(Boolean);
}

export function callerHasNoTerminal(): boolean {
  return Object.values(CLIENTS).some(({ hooks }) => hooks.hasNoTerminal?.(process.env));
}

/** How much of this command's output reaches the model. */
export function outputLimit(): OutputLimit {
  return CLIENTS[callingClient()].limits.command;
}

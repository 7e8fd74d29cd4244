import { callingSessions } from "../clients/session.ts";
import { CLIENT_VARIABLES } from "../settings/names.ts";
import { sessions } from "../state/sessions.ts";
import { Fault } from "../system/fault.ts";
import type { Repo } from "../system/git/repo.ts";
import { identify } from "../system/process/identity.ts";
import { lineageOf, listedPid, variableOf } from "../system/process/list.ts";

/** For the commands that speak for the operator, which an agent could otherwise use to approve its own request. */
export function refuseInAgentSession(repo: Repo, command: string): void {
  const client = callingSessions()[0]?.client;
  if (!client && !descendsFromAgent(repo)) return;
  const sign = client ? `${CLIENT_VARIABLES[client].session} is set` : "the agent started this process";
  throw new Fault(
    "refused",
    `"${command}" speaks for the operator, so it does not run in an agent's session (${sign}). Use a terminal of your own.`,
  );
}

/** A command can clear its own variables, but not those of the processes above it. */
function descendsFromAgent(repo: Repo): boolean {
  const { loop, others } = sessions.read(repo);
  const known = loop ? [loop, ...others] : others;
  const isInSession = (pid: number) => {
    const identity = identify(pid);
    const ids = Object.values(CLIENT_VARIABLES).map(({ session }) => variableOf(pid, session));
    return known.some(({ id, process }) => ids.includes(id) || (identity !== undefined && process === identity));
  };
  // In a sandbox that hides the client, the sandbox's first process has the session's variables.
  return lineageOf(listedPid()).some(isInSession);
}

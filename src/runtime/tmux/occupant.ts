import { isClient } from "../../clients/launch.ts";
import { argumentsOf, inputOf, type Process, treeOf } from "../../system/process/list.ts";
import type { Pane } from "./api.ts";

/** What runs in a pane. An `obstacle` says why keys would not reach the agent, or why the pane is not plainly vacant. */
export type Occupant =
  { kind: "agent"; pid: number; obstacle?: string } | { kind: "nobody" } | { kind: "other"; obstacle: string };

const SHELL = /(^-?|\/)(sh|ash|dash|bash|zsh|fish|ksh|mksh|csh|tcsh|nu|elvish)$/;
const HELD = "is in copy mode, or has its input off";

/** Judges by processes, because a screen outlives the agent that drew it. */
export function occupantOf(pane: Pane, all: readonly Process[]): Occupant {
  if (pane.dead) return { kind: "nobody" };
  // From another pid namespace, the pane's pid names no process, or an unrelated one.
  const root = all.find(({ pid, parent }) => pid === pane.pid && parent === pane.serverPid);
  if (!root) return { kind: "other", obstacle: "has processes that cannot be seen from here" };

  const tree = treeOf(root, all);
  const clients = tree.filter((each) => isClient(argumentsOf(each)));
  const [agent] = clients;
  if (agent) {
    const obstacle = pane.held ? HELD : obstacleTo(agent, clients, all);
    return { kind: "agent", pid: agent.pid, obstacle };
  }
  if (pane.held) return { kind: "other", obstacle: HELD };
  const inUse = tree.filter((each) => each.foreground || each.stopped);
  const vacant = inUse.length > 0 && inUse.every(isInteractiveShell);
  return vacant ? { kind: "nobody" } : { kind: "other", obstacle: "is running another program" };
}

function obstacleTo(agent: Process, clients: readonly Process[], all: readonly Process[]): string | undefined {
  const own = treeOf(agent, all);
  if (clients.some((client) => !own.includes(client))) return "holds more than one agent";
  if (!agent.foreground || clients.some((client) => client.stopped)) return "has it suspended, or in the background";
  // An editor that the client opened shares its process group, and is told from a tool by reading the terminal.
  const terminal = inputOf(agent);
  const reading = own.some((each) => each.foreground && !clients.includes(each) && inputOf(each) === terminal);
  return reading ? "has another program in front of it" : undefined;
}

/** A shell with a script or a `-c` may be about to start the agent. */
function isInteractiveShell(process: Process): boolean {
  const [program = "", ...args] = argumentsOf(process);
  return SHELL.test(program) && args.every((word) => word.startsWith("-"));
}

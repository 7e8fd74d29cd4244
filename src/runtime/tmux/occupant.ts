import { type ClientProcess, clientsAmong, isHelper } from "../../clients/processes.ts";
import { argumentsOf, inputOf, type Process, treeOf } from "../../system/process/list.ts";
import type { Pane } from "./api.ts";

export interface PaneAgent {
  kind: "agent";
  /** The outermost of its processes. */
  pid: number;
  /** Those at the terminal, wrappers first. */
  clients: ClientProcess[];
  /** Why the client does not have its terminal. */
  obstacle?: string;
}

/** What runs in a pane. The `obstacle` of another says why the pane is not plainly vacant. */
export type Occupant = PaneAgent | { kind: "nobody" } | { kind: "other"; obstacle: string };

const SHELL = /(^-?|\/)(sh|ash|dash|bash|zsh|fish|ksh|mksh|csh|tcsh|nu|elvish)$/;
export const HELD = "is in copy mode, or has its input off";

/** Judges by processes, because a screen outlives the agent that drew it. */
export function occupantOf(pane: Pane, all: readonly Process[]): Occupant {
  if (pane.dead) return { kind: "nobody" };
  // From another pid namespace, the pane's pid names no process, or an unrelated one.
  const root = all.find(({ pid, parent }) => pid === pane.pid && parent === pane.serverPid);
  if (!root) return { kind: "other", obstacle: "has processes that cannot be seen from here" };

  const tree = treeOf(root, all);
  const found = clientsAmong(tree.map(({ pid }) => pid));
  const running = tree.filter((each) => found.some(({ pid }) => pid === each.pid));
  const [agent] = running;
  if (found[0] && isHelper(found[0])) return { kind: "nobody" };
  if (agent) {
    // The others are what it has started itself, such as a reviewer or a daemon.
    const clients = found.filter((each) => inputOf(each) === inputOf(agent));
    return { kind: "agent", pid: agent.pid, clients, obstacle: obstacleTo(agent, running, all) };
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
  const isClientOrWrapper = (each: Process) => treeOf(each, all).some((below) => clients.includes(below));
  const reading = own.some((each) => each.foreground && inputOf(each) === terminal && !isClientOrWrapper(each));
  return reading ? "has another program in front of it" : undefined;
}

/** A shell with a script or a `-c` may be about to start the agent. */
function isInteractiveShell(process: Process): boolean {
  const [program = "", ...args] = argumentsOf(process);
  return SHELL.test(program) && args.every((word) => word.startsWith("-"));
}

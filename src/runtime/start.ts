import { agentVariables, launchArguments } from "../clients/launch.ts";
import { requireProgram, type Variables } from "../infra/variables.ts";
import type { Bot } from "../state/bot/open.ts";
import { messageOf } from "../system/fault.ts";
import { pollUntil } from "../system/poll.ts";
import { shellQuote } from "../system/shell-quote.ts";
import type { AgentView, Launch, Started, TimeLimits } from "./runtime.ts";
import { hasLostMainProcess, type ServerCommand, startServerUnit, stopServerUnit } from "./server-unit.ts";

/** The parts of a start that differ between runtimes. They may throw. */
export interface Starter {
  look(): Promise<AgentView>;
  server(): Promise<ServerCommand> | ServerCommand;
  /** For how much longer a server that has only just started may yet bring the agent back by itself. */
  restoring?(): number;
  /** Runs the client in the checkout, in a pane that is nobody else's. */
  open(kind: Launch["kind"], args: readonly string[], variables: Variables): Promise<void> | void;
}

export async function start(bot: Bot, launch: Launch, starter: Starter, limits: TimeLimits): Promise<Started> {
  const { kind, args, session } = launch;
  const look = () => starter.look();
  try {
    let agent = await look();
    if (agent.state === "down") agent = await startServer(starter, limits);
    if (agent.state === "gone")
      agent = await pollUntil(look, ({ state }) => state !== "gone", starter.restoring?.() ?? 0);
    if (agent.state !== "gone") return { outcome: "present", agent };

    const variables = agentVariables(bot);
    requireProgram(kind, variables);
    const words = launchArguments(kind, args, session);
    await starter.open(kind, words, variables);
    agent = await pollUntil(look, hasSettled, limits.launch);
    if (agent.state !== "gone") return { outcome: "started", agent };
    const command = [kind, ...words].map(shellQuote).join(" ");
    const detail = `${kind} ended as it started (to see why, run in ${bot.root}: ${command})`;
    return { outcome: "started", agent: { state: "gone", detail } };
  } catch (error) {
    return { outcome: "failed", detail: messageOf(error) };
  }
}

async function startServer(starter: Starter, limits: TimeLimits): Promise<AgentView> {
  const server = await starter.server();
  if (server.handsOff && hasLostMainProcess(server)) {
    const successor = await pollUntil(
      () => starter.look(),
      ({ state }) => state !== "down",
      limits.look,
    );
    if (successor.state !== "down") return successor;
    // What is left keeps the unit's name taken. Another bot may have seen to it meanwhile.
    if (hasLostMainProcess(server)) stopServerUnit(server);
  }
  const unit = startServerUnit(server);
  const answers = ({ state }: AgentView) => state !== "down" && state !== "unreachable";
  const agent = await pollUntil(() => starter.look(), answers, limits.launch / 3);
  if (answers(agent)) return agent;
  throw new Error(`a server was started, but ${agent.detail} (see: journalctl --user-unit ${unit})`);
}

/** Until a client has drawn its prompt, a look may not know what to make of it. */
function hasSettled({ state }: AgentView): boolean {
  return state !== "launching" && state !== "unknown" && state !== "unreachable";
}

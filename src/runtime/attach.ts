import { spawn } from "node:child_process";
import { once } from "node:events";
import { installedVariables } from "../infra/variables.ts";
import type { Bot } from "../state/bot/open.ts";
import { Fault, messageOf } from "../system/fault.ts";
import { SECOND } from "../system/time.ts";
import { socketPath } from "./herdr/socket-path.ts";
import { lastPane } from "./last-pane.ts";
import { look } from "./tmux/look.ts";
import { serverOf } from "./tmux/server.ts";

/** The runtime's own command that shows the agent in the caller's terminal. */
export interface Attachment {
  program: string;
  args: string[];
  /** Over the caller's. Undefined removes one. */
  variables: NodeJS.ProcessEnv;
}

export function attachmentOf(bot: Bot): Attachment {
  const { adapter, agent } = bot.settings.runtime;
  if (adapter === "herdr") {
    const socket = socketPath(bot);
    const args = ["agent", "attach", lastPane(bot, socket)?.pane ?? agent];
    return { program: "herdr", args, variables: { HERDR_SOCKET_PATH: socket } };
  }
  const { socket } = serverOf(bot, 0).command;
  // The pane, since a restarted agent is in a new window, behind the one that its session shows.
  const target = look(bot, 5 * SECOND).reachable?.pane ?? `=${agent}:`;
  const inside = process.env.TMUX?.startsWith(`${socket},`);
  // -E keeps the caller's SSH agent and display out of the bot's session.
  const args = ["-N", "-S", socket, inside ? "switch-client" : "attach-session", "-E", "-t", target];
  return { program: "tmux", args, variables: inside ? {} : { TMUX: undefined } };
}

/** Gives the terminal to the runtime, until the person leaves it. */
export async function attach(bot: Bot): Promise<void> {
  const { program, args, variables } = attachmentOf(bot);
  const env = { ...process.env, ...installedVariables(bot, ["PATH"]), ...variables };
  const child = spawn(program, args, { env, stdio: "inherit" });
  await once(child, "exit").catch((error: unknown) => {
    throw new Fault("refused", `Cannot run ${program}: ${messageOf(error)}`);
  });
  if (child.exitCode !== 0) throw new Fault("refused", `${program} could not show the agent.`);
}

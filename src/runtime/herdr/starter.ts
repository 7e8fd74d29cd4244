import { statSync } from "node:fs";
import { installedVariables, type Variables } from "../../infra/variables.ts";
import type { Bot } from "../../state/bot/open.ts";
import { codeOf } from "../../system/fault.ts";
import { pollUntil } from "../../system/poll.ts";
import { SECOND } from "../../system/time.ts";
import { rememberPane } from "../last-pane.ts";
import type { TimeLimits } from "../runtime.ts";
import { givenVariables, type ServerCommand } from "../server-unit.ts";
import type { Starter } from "../start.ts";
import { createWorkspace, startAgent } from "./api.ts";
import { look } from "./look.ts";
import { replaceOwnPane } from "./own-panes.ts";
import { sharedAgentVariables } from "./server-variables.ts";
import { socketPath } from "./socket-path.ts";

/** How long a new server is given to list the agents that it will resume. */
const RESTORE = 3 * SECOND;
/** After this herdr gives up on a launch, and drops the agent's name. */
const LAUNCH = 45 * SECOND;

const SERVER_VARIABLES = ["PATH", "XDG_CONFIG_HOME", "HERDR_SOCKET_PATH", "HERDR_SESSION"];

export function herdrStarter(bot: Bot, limits: TimeLimits): Starter {
  const name = bot.settings.runtime.agent;
  const server = () => ({ socket: socketPath(bot), deadline: AbortSignal.timeout(limits.turn) });
  return {
    look: async () => (await look(bot, limits.look)).view,
    server: () => serverCommand(bot),
    // By the socket's age, because another bot may be the one that started the server.
    restoring: () => Math.min(RESTORE, statSync(socketPath(bot)).mtimeMs + RESTORE - Date.now()),
    async open(kind, args, variables) {
      const env = { ...blanks(bot), ...variables };
      // herdr types the command, and the shell that a dead agent left may hold half a line of someone's.
      const { pane_id, terminal_id } = await createWorkspace(server(), { cwd: bot.root, label: name, env });
      rememberPane(bot, { server: socketPath(bot), agent: name, pane: pane_id, terminal: terminal_id });
      // A pane too many is no reason to go without an agent.
      await replaceOwnPane(server(), name, pane_id).catch(() => {});
      const attempt = () =>
        startAgent(server(), { name, kind, pane_id, args, timeout_ms: LAUNCH }).catch((error: unknown) => error);
      // A new shell is busy while it reads its rc files.
      const error = await pollUntil(attempt, (result) => codeOf(result) !== "agent_pane_busy", limits.turn);
      if (error) throw error;
    },
  };
}

/** The server may have another bot's variables. herdr cannot take one away, but the clients pass over an empty one. */
function blanks(bot: Bot): Variables {
  const given = givenVariables({ program: "herdr", socket: socketPath(bot) });
  return Object.fromEntries(given.filter((name) => !SERVER_VARIABLES.includes(name)).map((name) => [name, ""]));
}

async function serverCommand(bot: Bot): Promise<ServerCommand> {
  const { session } = bot.settings.runtime;
  const socket = socketPath(bot);
  const variables = { ...(await sharedAgentVariables(bot)), ...installedVariables(bot, SERVER_VARIABLES) };
  if (variables.HERDR_SOCKET_PATH) variables.HERDR_SOCKET_PATH = socket;
  return {
    program: "herdr",
    args: [...(session ? ["--session", session] : []), "server"],
    socket,
    variables,
    handsOff: true,
  };
}

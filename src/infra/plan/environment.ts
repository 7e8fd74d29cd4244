import { dirname, isAbsolute } from "node:path";

const CARRIED = [
  "XDG_CONFIG_HOME",
  "XDG_CACHE_HOME",
  "XDG_STATE_HOME",
  "HERDR_SOCKET_PATH",
  "HERDR_SESSION",
  "TMUX_TMPDIR",
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
];

const ADDED_BY_NPM = /\/(node_modules\/\.bin|node-gyp-bin)\/?$/;

/** What units need in order to find the same Node, tools and agent as the shell that has `env`. */
export function unitEnvironment(env: NodeJS.ProcessEnv, node: string): Record<string, string> {
  const folders = (env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder) && !ADDED_BY_NPM.test(folder));
  const carried = CARRIED.flatMap((name) => (env[name] ? [[name, env[name]] as const] : []));
  return {
    // fnm puts Node on PATH through a link that is gone after a reboot, so its real folder is added.
    PATH: [...new Set([...folders, dirname(node)])].join(":"),
    OPSBOT_NODE: node,
    ...Object.fromEntries(carried),
  };
}

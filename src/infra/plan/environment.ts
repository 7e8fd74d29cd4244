import { dirname, isAbsolute } from "node:path";
import { CLIENT_VARIABLES, RUNTIME_VARIABLES } from "../../settings/names.ts";

const CARRIED = [
  "XDG_CONFIG_HOME",
  "XDG_CACHE_HOME",
  "XDG_STATE_HOME",
  ...Object.values(RUNTIME_VARIABLES).flatMap(({ server }) => server),
  ...Object.values(CLIENT_VARIABLES).map(({ home }) => home),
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

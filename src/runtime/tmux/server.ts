import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { installedVariables } from "../../infra/variables.ts";
import type { Bot } from "../../state/bot/open.ts";
import { runProgram } from "../../system/process/program.ts";
import type { ServerCommand } from "../server-unit.ts";

/** A server, and the deadline shared by every call made through this value. */
export interface Server {
  command: ServerCommand;
  root: string;
  expiresAt: number;
}

export function serverOf(bot: Bot, limit: number): Server {
  const { TMUX_TMPDIR = "/tmp", ...rest } = installedVariables(bot, ["PATH", "XDG_CONFIG_HOME", "TMUX_TMPDIR"]);
  // tmux would fall back on /tmp for a missing folder, and reach a server that is not the bot's.
  const given = resolve(bot.root, TMUX_TMPDIR);
  const folder = existsSync(given) ? realpathSync(given) : given;
  const name = bot.settings.runtime.session ?? "default";
  const socket = join(folder, `tmux-${process.getuid?.()}`, name);
  const variables = { ...rest, TMUX_TMPDIR: folder };
  const command = { program: "tmux" as const, args: ["-u", "-L", name, "-D"], socket, variables };
  return { command, root: bot.root, expiresAt: performance.now() + limit };
}

/** Runs tmux commands in one call, and gives their output. The error has the code `down` if no server listens. */
export function tmux({ command, root, expiresAt }: Server, commands: readonly string[][], input?: string): string {
  // A word that ends in a semicolon would end the command.
  const words = commands.flatMap((each) => [";", ...each.map((word) => word.replace(/;$/, "\\;"))]).slice(1);
  // -N: a server begun by this call would die with our unit. The bare environment keeps $TMUX and secrets out.
  const result = runProgram("tmux", ["-u", "-N", "-S", command.socket, ...words], {
    cwd: root,
    env: { ...command.variables, HOME: homedir(), LC_ALL: "C.UTF-8" },
    input,
    timeout: Math.max(1, Math.round(expiresAt - performance.now())),
  });
  if (result.ok) return result.stdout;
  if (/^no server running|^error connecting .*\(No such file or directory\)/.test(result.stderr)) {
    throw Object.assign(new Error(`tmux at ${command.socket} is not running`), { code: "down" });
  }
  throw new Error(`tmux at ${command.socket} failed: ${result.error}`);
}

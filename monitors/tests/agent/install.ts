import {
  CLIENT_NAMES,
  type ClientName,
  DEFAULT_CLIENT,
  type InstallCall,
  installResult,
  joinBot,
  joinHooks,
  leaveBot,
  type Reply,
  type Repo,
  type Slot,
  setStatusLine,
  type Target,
  targetFor,
} from "../../../src/monitor-api.ts";
import { installAdapter, uninstallAdapter } from "../adapters/install.ts";
import { openProject } from "../project.ts";

const MEMBER = "tests";
const IN_BOT: readonly Slot[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
  "SessionEnd",
];
const OUTSIDE_BOT: readonly Slot[] = [...IN_BOT, "Idle", "FirstIdle"];
const STATUS = '-C "${CLAUDE_PROJECT_DIR:-.}" tests status';

/** `tests install`, or with `wanted` false, `tests uninstall`. */
export async function installReply(
  { flags, folder, now }: InstallCall<ClientName | "opencode" | "pi">,
  wanted: boolean,
): Promise<Reply> {
  const { client = DEFAULT_CLIENT, "dry-run": dryRun = false } = flags;
  const top = async () => (await openProject(folder, now)).root;
  const isPlugin = client === "opencode" || client === "pi";
  const target = await targetFor(isPlugin ? DEFAULT_CLIENT : client, flags, top);
  const { lines, problems } = isPlugin
    ? { lines: (wanted ? installAdapter : uninstallAdapter)(client, target, dryRun), problems: [] }
    : setHooks(target, wanted, dryRun);
  return installResult({ client, scope: target.scope, dryRun, lines, problems });
}

export function addToBot({ root }: Repo): string[] {
  const { clients, lines } = joinBot(root, MEMBER, IN_BOT);
  return [...lines, ...setStatusLines(clients, root, true)];
}

export function removeFromBot({ root }: Repo): string[] {
  return [...leaveBot(root, MEMBER), ...setStatusLines(CLIENT_NAMES, root, false)];
}

function setHooks(target: Target, wanted: boolean, dryRun: boolean) {
  const { lines, problems } = joinHooks(target, MEMBER, wanted ? OUTSIDE_BOT : [], dryRun);
  return { lines: [...lines, ...setStatusLine(target, STATUS, wanted, dryRun)], problems };
}

function setStatusLines(clients: readonly ClientName[], root: string, wanted: boolean): string[] {
  return clients.flatMap((client) => setStatusLine({ client, scope: "project", root }, STATUS, wanted));
}

import {
  type Call,
  CLIENT_NAMES,
  type ClientName,
  DEFAULT_CLIENT,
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
import type { PLACE } from "./commands.ts";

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
const ALONE: readonly Slot[] = [...IN_BOT, "Idle"];
// biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it
const STATUS = '-C "${CLAUDE_PROJECT_DIR:-.}" tests status';

/** `tests install`, or with `wanted` false, `tests uninstall`. */
export async function installReply({ flags, folder, now }: Call<typeof PLACE>, wanted: boolean): Promise<Reply> {
  const { client = DEFAULT_CLIENT, "dry-run": dryRun = false } = flags;
  const top = async () => (await openProject(folder, now)).root;
  const isPlugin = client === "opencode" || client === "pi";
  const target = await targetFor(isPlugin ? DEFAULT_CLIENT : client, flags, top);
  const { lines, problems } = isPlugin
    ? { lines: (wanted ? installAdapter : uninstallAdapter)(client, target, dryRun), problems: [] }
    : setHooks(target, wanted, dryRun);
  return {
    text: [...lines, ...(dryRun ? ["Dry run: nothing was changed."] : [])].join("\n"),
    json: { client, scope: target.scope, dryRun, lines, problems },
    warnings: problems,
  };
}

export function addToBot({ root }: Repo): string[] {
  const { clients, lines } = joinBot(root, MEMBER, IN_BOT);
  return [...lines, ...setStatusLines(clients, root, true)];
}

export function removeFromBot({ root }: Repo): string[] {
  return [...leaveBot(root, MEMBER), ...setStatusLines(CLIENT_NAMES, root, false)];
}

function setHooks(target: Target, wanted: boolean, dryRun: boolean) {
  const { lines, problems } = joinHooks(target, MEMBER, wanted ? ALONE : [], dryRun);
  return { lines: [...lines, ...setStatusLine(target, STATUS, wanted, dryRun)], problems };
}

function setStatusLines(clients: readonly ClientName[], root: string, wanted: boolean): string[] {
  return clients.flatMap((client) => setStatusLine({ client, scope: "project", root }, STATUS, wanted));
}

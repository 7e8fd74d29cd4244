import { mkdirSync } from "node:fs";
import {
  CLIENTS,
  type ClientName,
  type Clock,
  DEFAULT_CLIENT,
  findRepo,
  type InstallCall,
  installResult,
  isInGit,
  joinBot,
  joinHooks,
  leaveBot,
  type Reply,
  type Repo,
  type Slot,
  shellQuote,
  targetFor,
} from "../../../src/monitor-api.ts";
import { openPlace } from "../store/place.ts";

const MEMBER = "review";
/** Edits are counted from the transcript, so no tool call has to wait for a hook. */
const SLOTS: readonly Slot[] = ["SessionStart", "UserPromptSubmit", "Stop"];

/** `review install`, or with `wanted` false, `review uninstall`. */
export async function installReply({ flags, folder, now }: InstallCall<ClientName>, wanted: boolean): Promise<Reply> {
  const { client = DEFAULT_CLIENT, "dry-run": dryRun = false } = flags;
  const target = await targetFor(client, flags, () => projectRoot(folder, now));
  const { title, launch } = CLIENTS[client];
  const sandboxed = wanted && launch.sandboxOptions;
  const place = sandboxed ? await openPlace(target.scope === "project" ? target.root : "/", now) : undefined;
  const joined = joinHooks(target, MEMBER, wanted ? SLOTS : [], dryRun);
  // From inside the sandbox, the folder could not be made.
  if (place && !dryRun) mkdirSync(place.stateDir, { recursive: true, mode: 0o700 });
  const lines = [...joined.lines, ...(place ? sandboxAdvice(title, launch.sandboxOptions?.([place.stateDir])) : [])];
  return installResult({ client, scope: target.scope, dryRun, lines, problems: joined.problems });
}

export function addToBot({ root }: Repo): string[] {
  return joinBot(root, MEMBER, SLOTS).lines;
}

export function removeFromBot({ root }: Repo): string[] {
  return leaveBot(root, MEMBER);
}

/** A bad variable must not keep anybody from uninstalling, so this reads no settings. */
function projectRoot(folder: string, now: Clock): string {
  return isInGit(folder) ? findRepo(folder, { now, readOnly: true }).root : folder;
}

function sandboxAdvice(title: string, options: readonly string[] = []): string[] {
  return [
    `For "review answer", "review ack" and "agenda", ${title}'s sandbox must let them write the reviews' folder, and use sockets.`,
    `A bot with runtime.allow_loop has that. Otherwise, start ${title} with:`,
    `  ${options.map(shellQuote).join(" ")}`,
  ];
}

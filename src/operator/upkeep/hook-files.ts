import { readHookFile } from "../../agent/hook-files/file.ts";
import { type HookOutcome, installHooks, setSlots, uninstallHooks } from "../../agent/hook-files/install.ts";
import { membersIn } from "../../agent/hook-files/members.ts";
import { setStatusLine, statusLineWords } from "../../agent/hook-files/status-line.ts";
import { hookFilePath, type Target } from "../../agent/hook-files/target.ts";
import { LOOP } from "../../agent/hooks/input.ts";
import { CLIENT_NAMES } from "../../settings/names.ts";
import type { Settings } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import type { Repo } from "../../system/git/repo.ts";

/** What became of one client's hook file, and of the skill beside it. */
export interface HookFileChange {
  client: Target["client"];
  file: string;
  changed: ("hooks" | "allow rules" | "skill" | "status line")[];
  /** The skill's file, where it was written or removed. */
  skill?: string;
  /** A skill that the user has edited, and that was left as it is. */
  editedSkill?: string;
  problems: string[];
}

export function targetsOf({ root }: Repo, scope: Target["scope"]): Target[] {
  return CLIENT_NAMES.map((client) => ({ client, scope, root }));
}

/** Rewrites what a hook file has of ours, the monitors' entries too. It adds nothing to a file that has none. */
export function refreshHookFile(target: Target, settings: Settings, dryRun: boolean): HookFileChange {
  return describeChange(target, (members) => {
    const loop = members.includes(LOOP) ? installHooks(target, { dryRun, settings }) : undefined;
    const { changes, problems } = loop ?? setSlots(target, LOOP, [], dryRun);
    const skill = loop?.skill.state === "stale" || loop?.skill.state === "missing";
    return { loop, problems, hooks: changes.length > 0, skill, line: setOurLine(target, true, dryRun) };
  });
}

/** Takes all that is ours out of a hook file, the monitors' entries too. */
export function clearHookFile(target: Target, settings: Settings | undefined, dryRun: boolean): HookFileChange {
  return describeChange(target, (members) => {
    for (const member of new Set(members)) setSlots(target, member, [], dryRun);
    const loop = uninstallHooks(target, { dryRun, settings });
    const skill = loop.skill.state === "stale" || loop.skill.state === "current";
    return { loop, problems: [], hooks: members.length > 0, skill, line: setOurLine(target, false, dryRun) };
  });
}

interface Edits {
  loop: HookOutcome | undefined;
  problems: string[];
  hooks: boolean;
  skill: boolean;
  line: boolean;
}

/** A file that cannot be used is listed as a problem, so that the other files are still changed. */
function describeChange(target: Target, act: (members: string[]) => Edits): HookFileChange {
  const [{ client }, file] = [target, hookFilePath(target)];
  try {
    const { loop, problems, hooks, skill, line } = act(membersIn(readHookFile(file).text));
    const rules = loop !== undefined && loop.rules.missing.length + loop.rules.extra.length > 0;
    const changed = (
      [hooks && "hooks", rules && "allow rules", skill && "skill", line && "status line"] as const
    ).filter((part) => part !== false);
    const editedSkill = loop?.skill.state === "edited" ? loop.skill.path : undefined;
    return { client, file, changed, skill: skill ? loop?.skill.path : undefined, editedSkill, problems };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { client, file, changed: [], problems: [error.message] };
  }
}

function setOurLine(target: Target, wanted: boolean, dryRun: boolean): boolean {
  const words = statusLineWords(target);
  return words !== undefined && setStatusLine(target, words, wanted, dryRun).length > 0;
}

import { HOOK_SETUP } from "../clients/hook-setup.ts";
import { compare } from "./compare.ts";
import { BOT_ENTRIES, type Entry, wantedIn } from "./entries.ts";
import { readHookFile, rewrite } from "./file.ts";
import { reconcile } from "./reconcile.ts";
import { installSkill, removeSkill, type SkillStatus, skillStatus } from "./skill.ts";
import { type EntryStatus, entryStatus, problemsIn } from "./status.ts";
import { hookFilePath, type Target } from "./target.ts";

export interface EntriesOutcome {
  file: string;
  /** The entries that were not current, each with the state in which it was found. */
  changes: EntryStatus[];
  problems: string[];
}

export interface HookOutcome extends EntriesOutcome {
  /** As it was found. */
  skill: SkillStatus;
}

interface Options {
  /** Every entry of ours that the file is to hold afterwards, whoever needs it. */
  wanted?: readonly Entry[];
  dryRun?: boolean;
}

/** Gives a bot its entries and the loop's skill. */
export function installHooks(target: Target, { wanted = BOT_ENTRIES, dryRun }: Options = {}): HookOutcome {
  const skill = skillStatus(target);
  const outcome = setEntries(target, wanted, dryRun);
  if (!dryRun) installSkill(target, skill);
  return { ...outcome, skill };
}

export function uninstallHooks(target: Target, { wanted = [], dryRun }: Options = {}): HookOutcome {
  const skill = skillStatus(target);
  const outcome = setEntries(target, wanted, dryRun);
  if (!dryRun) removeSkill(skill);
  return { ...outcome, skill };
}

/** Makes our entries in the client's file exactly these. A file that has them already is not written. */
export function setEntries(target: Target, entries: readonly Entry[], dryRun = false): EntriesOutcome {
  const file = hookFilePath(target);
  const { bom, text } = readHookFile(file);
  const wanted = wantedIn(target, entries);
  const changes = compare(text, wanted)
    .filter(({ state }) => state !== "current")
    .map(entryStatus);
  if (changes.length > 0 && !dryRun) {
    rewrite(file, bom + reconcile(text, wanted, HOOK_SETUP[target.client].trustsByPosition));
  }
  return { file, changes, problems: wanted.length > 0 ? problemsIn(target, { bom, text }) : [] };
}

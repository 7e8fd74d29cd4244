import { CLIENTS } from "../../clients/index.ts";
import type { Settings } from "../../settings/schema.ts";
import { installForwarder } from "../../system/launcher/lasting.ts";
import { LOOP } from "../hooks/input.ts";
import { type RuleChanges, setRules, wantedRules } from "./allow-rules.ts";
import { compare } from "./compare.ts";
import { type Slot, wantedIn } from "./entries.ts";
import { readHookFile, rewrite } from "./file.ts";
import { entriesWith, loopSlots } from "./members.ts";
import { reconcile } from "./reconcile.ts";
import { removeSealed, writeSealed } from "./sealed.ts";
import { type SkillStatus, skillFile, skillStatus } from "./skill.ts";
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
  rules: RuleChanges;
}

interface Options {
  dryRun?: boolean;
  /** The bot's, which say whether it has allow rules and approvals. */
  settings?: Settings;
}

/** Gives a bot its entries, the loop's skill, and the allow rules if it has asked for them. */
export function installHooks(target: Target, { dryRun, settings }: Options = {}): HookOutcome {
  const skill = skillStatus(target);
  const rules = setRules(target, wantedRules(target, settings), dryRun);
  const slots = loopSlots(target, readHookFile(hookFilePath(target)).text, settings);
  const outcome = setSlots(target, LOOP, slots, dryRun);
  if (!dryRun) writeSealed(skillFile(target), skill.state);
  return { ...outcome, skill, rules };
}

export function uninstallHooks(target: Target, { dryRun, settings }: Options = {}): HookOutcome {
  const skill = skillStatus(target);
  const rules = setRules(target, wantedRules(target, settings) && [], dryRun);
  const outcome = setSlots(target, LOOP, [], dryRun);
  if (!dryRun) removeSealed(skill.path, skill.state);
  return { ...outcome, skill, rules };
}

/** Puts the loop or a monitor in exactly these slots, and leaves the other members in theirs. It writes only a change. */
export function setSlots(target: Target, member: string, slots: readonly Slot[], dryRun = false): EntriesOutcome {
  const file = hookFilePath(target);
  const { bom, text } = readHookFile(file);
  const wanted = wantedIn(target, entriesWith(text, member, slots));
  const changes = compare(text, wanted)
    .filter(({ state }) => state !== "current")
    .map(entryStatus);
  if (wanted.length > 0 && !dryRun) installForwarder();
  if (changes.length > 0 && !dryRun) {
    rewrite(file, bom + reconcile(text, wanted, CLIENTS[target.client].hooks.trustsByPosition));
  }
  return { file, changes, problems: wanted.length > 0 ? problemsIn(target, { bom, text }) : [] };
}

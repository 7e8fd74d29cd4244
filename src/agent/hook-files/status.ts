import { CLIENTS } from "../../clients/index.ts";
import type { Settings } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import { count, oneLine } from "../../system/text.ts";
import { LOOP } from "../hooks/input.ts";
import { type RuleChanges, setRules, wantedRules } from "./allow-rules.ts";
import { compare, type Difference, type Found, matchesAll } from "./compare.ts";
import { type Wanted, wantedIn } from "./entries.ts";
import { contentOf, type HookFile, readHookFile } from "./file.ts";
import { entriesWith, loopSlots } from "./members.ts";
import { type SkillStatus, skillStatus } from "./skill.ts";
import { hookFilePath, type Target } from "./target.ts";

export interface EntryStatus {
  event: string;
  state: Difference["state"];
  /** The command that belongs there, or what is wrong with the one that is. */
  detail: string;
}

export interface HookStatus {
  /** Every entry and allow rule is current, and nothing in the file keeps them from running. The skill does not count. */
  ok: boolean;
  file: string;
  entries: EntryStatus[];
  problems: string[];
  skill: SkillStatus;
  /** Only for a bot that sets `runtime.allow_loop`. */
  rules?: RuleChanges;
}

export function hookStatus(target: Target, settings?: Settings): HookStatus {
  const file = hookFilePath(target);
  const skill = skillStatus(target);
  try {
    const read = readHookFile(file);
    const wanted = wantedIn(target, entriesWith(read.text, LOOP, loopSlots(target, read.text, settings)));
    const entries = compare(read.text, wanted).map(entryStatus);
    const problems = problemsIn(target, read);
    const allowed = wantedRules(target, settings);
    const rules = allowed && setRules(target, allowed, true);
    const ok = problems.length === 0 && entries.every(({ state }) => state === "current") && !rulesFault(rules);
    return { ok, file, entries, problems, skill, rules };
  } catch (error) {
    if (!(error instanceof Fault && error.kind === "refused")) throw error;
    return { ok: false, file, entries: [], problems: [error.message], skill };
  }
}

/** A clause on what is wrong with the allow rules, if anything is. */
export function rulesFault(rules: RuleChanges | undefined): string | undefined {
  if (rules?.missing.length) return `the client lacks ${count(rules.missing.length, "rule")} of runtime.allow_loop`;
  return rules?.extra.length ? `the client has ${count(rules.extra.length, "outdated rule")} of ours` : undefined;
}

/** What would keep the client from running even current entries. */
export function problemsIn(target: Target, { bom, text }: HookFile): string[] {
  const file = hookFilePath(target);
  const { title, hooks } = CLIENTS[target.client];
  return [
    contentOf(text).disableAllHooks === true && `${file} sets disableAllHooks, so no hook runs. Remove that key.`,
    bom !== "" &&
      !hooks.readsBom &&
      `${file} starts with a byte-order mark, so ${title} skips it. Save it without one.`,
  ].filter((problem) => problem !== false);
}

export function entryStatus(difference: Difference): EntryStatus {
  const { state } = difference;
  if (state === "extra") return { event: oneLine(difference.found.event), state, detail: commandOf(difference.found) };
  const { event, words } = difference.wanted;
  return { event, state, detail: state === "stale" ? whyStale(difference.found, difference.wanted) : words };
}

function whyStale(found: Found, wanted: Wanted): string {
  if (found.handler.command !== wanted.handler.command) return `another command: ${commandOf(found)}`;
  return matchesAll(found.group) ? "its timeout or options differ" : "a matcher narrows it";
}

function commandOf({ handler }: Found): string {
  return oneLine(String(handler.command).replace(/^.*; exec /s, ""));
}

import { Fault } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { HOOK_SETUP } from "../clients/hook-setup.ts";
import { LOOP } from "../hook.ts";
import { compare, type Difference, type Found, matchesAll } from "./compare.ts";
import { LOOP_SLOTS, type Wanted, wantedIn } from "./entries.ts";
import { contentOf, type HookFile, readHookFile } from "./file.ts";
import { entriesWith } from "./members.ts";
import { type SkillStatus, skillStatus } from "./skill.ts";
import { hookFilePath, type Target } from "./target.ts";

export interface EntryStatus {
  event: string;
  state: Difference["state"];
  /** The command that belongs there, or what is wrong with the one that is. */
  detail: string;
}

export interface HookStatus {
  /** Every entry is current, and nothing in the file keeps them from running. The skill does not count. */
  ok: boolean;
  file: string;
  entries: EntryStatus[];
  problems: string[];
  skill: SkillStatus;
}

export function hookStatus(target: Target): HookStatus {
  const file = hookFilePath(target);
  const skill = skillStatus(target);
  try {
    const read = readHookFile(file);
    const wanted = wantedIn(target, entriesWith(read.text, LOOP, LOOP_SLOTS));
    const entries = compare(read.text, wanted).map(entryStatus);
    const problems = problemsIn(target, read);
    const ok = problems.length === 0 && entries.every(({ state }) => state === "current");
    return { ok, file, entries, problems, skill };
  } catch (error) {
    if (!(error instanceof Fault && error.kind === "refused")) throw error;
    return { ok: false, file, entries: [], problems: [error.message], skill };
  }
}

/** What would keep the client from running even current entries. */
export function problemsIn(target: Target, { bom, text }: HookFile): string[] {
  const file = hookFilePath(target);
  const { title, readsBom } = HOOK_SETUP[target.client];
  return [
    contentOf(text).disableAllHooks === true && `${file} sets disableAllHooks, so no hook runs. Remove that key.`,
    bom !== "" && !readsBom && `${file} starts with a byte-order mark, so ${title} skips it. Save it without one.`,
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

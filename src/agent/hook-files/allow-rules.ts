// The rules that `runtime.allow_loop` asks for. Claude Code's are `permissions.allow` entries, in the file of its hooks.
import * as z from "zod/mini";
import type { Settings } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import { findRepo } from "../../system/git/repo.ts";
import { packPath } from "../reground/pending-packs.ts";
import { codexRules, setCodexRules } from "./codex-rules.ts";
import { readHookFile, rewrite } from "./file.ts";
import { removeValue, setNested } from "./json-edit.ts";
import { LOOP_COMMANDS, spellings } from "./loop-commands.ts";
import { hookFilePath, type Target } from "./target.ts";

export interface RuleChanges {
  missing: string[];
  /** Ours, but not wanted: for a launcher or a checkout that has moved, or no longer asked for. */
  extra: string[];
}

const schema = z.object({ permissions: z.optional(z.looseObject({ allow: z.optional(z.array(z.unknown())) })) });

const SKILL_RULE = "Skill(opsbot-loop)";
const READ_RULE = /^Read\(\/\/.*\/(reground\.md|opsbot\/digest\/\*\*)\)$/s;
const COMMAND_RULE = new RegExp(`^Bash\\((.*/)?opsbot-core'? (-C .+ )?(${LOOP_COMMANDS.join("|")}) \\*\\)$`, "s");

/** The rules that belong in a target's file. Undefined where they are not ours to keep, so that nothing is touched. */
export function wantedRules(target: Target, settings: Settings | undefined): string[] | undefined {
  if (settings?.runtime.allow_loop === undefined || target.scope !== "project") return undefined;
  if (!settings.runtime.allow_loop) return [];
  if (target.client === "codex") return codexRules(target.root);
  const commands = spellings(target.root).flatMap((start) => LOOP_COMMANDS.map((words) => `${start} ${words}`));
  // A worktree's digests lie outside the project, as the pack always does. Two slashes start an absolute path.
  const { stateDir } = findRepo(target.root, { now: Date.now, readOnly: true });
  return [
    SKILL_RULE,
    `Read(/${literal(packPath(settings.name))})`,
    `Read(/${literal(stateDir)}/digest/**)`,
    ...commands.map((command) => `Bash(${literal(command)} *)`),
  ];
}

/** Leaves exactly the wanted rules of ours in the file, and every other rule where it stands. */
export function setRules(target: Target, wanted: readonly string[] | undefined, dryRun = false): RuleChanges {
  if (!wanted) return { missing: [], extra: [] };
  if (target.client === "codex") return setCodexRules(target, wanted, dryRun);
  const file = hookFilePath(target);
  const { bom, text } = readHookFile(file);
  const present = permissionsIn(text, file)?.allow ?? [];
  const missing = wanted.filter((rule) => !present.includes(rule));
  const extra = present.filter(isOurs).filter((rule) => !wanted.includes(rule));
  if (dryRun || missing.length + extra.length === 0) return { missing, extra };

  const added = missing.reduce(
    (edited, rule, index) => setNested(edited, ["permissions", "allow", present.length + index], rule),
    text,
  );
  rewrite(file, bom + extra.reduce((edited, rule) => without(edited, rule, file), added));
  return { missing, extra };
}

function literal(text: string): string {
  return text.replace(/[\\()*]/g, "\\$&");
}

function isOurs(rule: unknown): rule is string {
  return typeof rule === "string" && (rule === SKILL_RULE || READ_RULE.test(rule) || COMMAND_RULE.test(rule));
}

/** Also removes the list, and the object around it, if the rule was all that they held. */
function without(text: string, rule: string, file: string): string {
  const { allow = [], ...others } = permissionsIn(text, file) ?? {};
  if (allow.length > 1) return removeValue(text, ["permissions", "allow", allow.indexOf(rule)]);
  return removeValue(text, Object.keys(others).length > 0 ? ["permissions", "allow"] : ["permissions"]);
}

function permissionsIn(text: string, file: string) {
  const { data } = schema.safeParse(JSON.parse(text));
  if (data) return data.permissions;
  const fault = "permissions.allow is not a list";
  throw new Fault("refused", `Cannot use ${file}: ${fault}. It is untouched. Correct it, then try again.`);
}

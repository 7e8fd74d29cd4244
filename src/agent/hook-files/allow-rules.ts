// The rules that `runtime.allow_loop` asks for.
import { join } from "node:path";
import * as z from "zod/mini";
import { CLIENTS } from "../../clients/index.ts";
import type { Settings } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import { lastingLauncher } from "../../system/launcher/lasting.ts";
import { packPath } from "../reground/pending-packs.ts";
import { readHookFile, rewrite } from "./file.ts";
import { removeValue, setValue } from "./json-edit.ts";
import { removeSealed, type SealedFile, sealState, writeSealed } from "./sealed.ts";
import { clientFolder, hookFilePath, launcherInProject, type Target } from "./target.ts";

export interface RuleChanges {
  missing: string[];
  /** Ours, but not wanted: for a launcher or a checkout that has moved, or no longer asked for. */
  extra: string[];
}

const schema = z.object({ permissions: z.optional(z.looseObject({ allow: z.optional(z.array(z.unknown())) })) });

/** The rules that belong in a target's file. Undefined where they are not ours to keep, so that nothing is touched. */
export function wantedRules(target: Target, settings: Settings | undefined): string[] | undefined {
  if (settings?.runtime.allow_loop === undefined || target.scope !== "project") return undefined;
  if (!settings.runtime.allow_loop) return [];
  const inside = launcherInProject(target);
  const programs = [...(inside ? [`./${inside}`] : []), lastingLauncher(), "opsbot-core"];
  return CLIENTS[target.client].allowRules.wanted({ root: target.root, programs, packPath: packPath(settings.name) });
}

/** The file that holds only our rules, for a client that has one. */
export function rulesFilePath(target: Target): string | undefined {
  const rules = CLIENTS[target.client].allowRules;
  return rules.keptIn === "file" ? join(clientFolder(target), rules.path) : undefined;
}

/** Leaves exactly the wanted rules of ours in the file, and every other rule where it stands. */
export function setRules(target: Target, wanted: readonly string[] | undefined, dryRun = false): RuleChanges {
  if (!wanted) return { missing: [], extra: [] };
  const rules = CLIENTS[target.client].allowRules;
  if (rules.keptIn === "file") return setRulesFile(join(clientFolder(target), rules.path), wanted, dryRun);
  const file = hookFilePath(target);
  const { bom, text } = readHookFile(file);
  const present = permissionsIn(text, file)?.allow ?? [];
  const missing = wanted.filter((rule) => !present.includes(rule));
  const extra = present
    .filter((rule) => typeof rule === "string")
    .filter((rule) => rules.isOurs(rule) && !wanted.includes(rule));
  if (dryRun || missing.length + extra.length === 0) return { missing, extra };

  const added = missing.reduce(
    (edited, rule, index) => setValue(edited, ["permissions", "allow", present.length + index], rule),
    text,
  );
  rewrite(file, bom + extra.reduce((edited, rule) => without(edited, rule, file), added));
  return { missing, extra };
}

/** Writes the file, or with no rules removes it. One that the user has edited is left alone. */
function setRulesFile(path: string, wanted: readonly string[], dryRun: boolean): RuleChanges {
  const file: SealedFile = {
    path,
    body: `${wanted.join("\n")}\n`,
    seal: (sum) => `# opsbot-core ${sum}: "hook install" updates this file until you edit it.`,
  };
  const state = sealState(file);
  if (wanted.length === 0) {
    if (!dryRun) removeSealed(path, state);
    return { missing: [], extra: state === "stale" ? [path] : [] };
  }
  if (!dryRun) writeSealed(file, state);
  return { missing: state === "missing" || state === "stale" ? [...wanted] : [], extra: [] };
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

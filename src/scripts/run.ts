import { join } from "node:path";
import { LEDGER, ledgerPath } from "../ledger/files.ts";
import { type Bot, settingsCopyPath } from "../state/bot/open.ts";
import { withoutRepository } from "../system/git/git.ts";
import { calledLauncher } from "../system/launcher/lasting.ts";
import { type ChildOptions, type ChildResult, runChild } from "../system/process/child.ts";
import { readSecrets, redact } from "../system/secrets.ts";
import { SECOND } from "../system/time.ts";
import { whyNoScriptRuns } from "./away.ts";
import { explainFailure } from "./failure.ts";
import { pointFolder, type Script } from "./find.ts";

export interface ScriptResult extends ChildResult {
  script: Script;
  /** Why it failed, on one line and without secrets. Empty when it did not. */
  error: string;
}

type PassedOn = "env" | "input" | "inheritsInput" | "timeout" | "leavesChildrenRunning";
type RunOptions = Partial<Pick<ChildOptions, PassedOn>> & { args?: readonly string[] };

export async function runScript(bot: Bot, script: Script, options: RunOptions = {}): Promise<ScriptResult> {
  // Callers ask first, but the branch may change while an earlier script runs.
  const refusal = script.path === join(pointFolder(bot.root, script.point), script.name) && whyNoScriptRuns(bot);
  if (refusal) return { ok: false, ending: { kind: "aborted" }, stdout: "", stderr: "", script, error: refusal };
  const secrets = readSecrets(bot.settings.name);
  const result = await runChild(script.path, options.args ?? [], {
    ...options,
    cwd: bot.root,
    env: { ...withoutRepository(process.env), ...secrets.values, ...scriptVariables(bot, script), ...options.env },
    timeout: options.timeout ?? bot.settings.scripts.timeout_seconds * SECOND,
  });
  const stderr = redact(result.stderr, secrets);
  const causes = result.ok ? [] : [explainFailure(script.path, result.ending, stderr), ...secrets.problems];
  return { ...result, script, stderr, error: causes.join("; ") };
}

/** What every script gets, besides the secrets. */
export function scriptVariables(bot: Bot, { point, name }: Pick<Script, "point" | "name">): Record<string, string> {
  return {
    OPSBOT_ROOT: bot.root,
    OPSBOT_NAME: bot.settings.name,
    OPSBOT_MARK: bot.settings.mark,
    OPSBOT_CORE: calledLauncher(),
    OPSBOT_CONFIG: settingsCopyPath(bot),
    OPSBOT_LOGS: ledgerPath(bot, LEDGER.folder),
    OPSBOT_HOOK: point,
    OPSBOT_SCRIPT: name,
  };
}

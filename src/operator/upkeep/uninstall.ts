import { existsSync } from "node:fs";
import { join } from "node:path";
import { oursIn } from "../../agent/hook-files/compare.ts";
import { readHookFile } from "../../agent/hook-files/file.ts";
import { hookFilePath, type Target } from "../../agent/hook-files/target.ts";
import { keptChannelsRoot } from "../../alerts/kept-channels.ts";
import { type Outcome, uninstall as uninstallUnits } from "../../infra/install/install.ts";
import { LEDGER, ledgerPath } from "../../ledger/files.ts";
import { withAgentLock } from "../../liveness/nudge/act.ts";
import { type HandOver, handOver } from "../../loop/hand-over.ts";
import { runtimeFor } from "../../runtime/index.ts";
import type { Stopped } from "../../runtime/runtime.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import { Fault } from "../../system/fault.ts";
import { cacheHome } from "../../system/files/folders.ts";
import type { Repo } from "../../system/git/repo.ts";
import { forwarderPath } from "../../system/launcher/lasting.ts";
import { secretsPath } from "../../system/secrets.ts";
import { managerUnitFolder } from "../../system/systemd/systemctl.ts";
import { MINUTE } from "../../system/time.ts";
import { clearHookFile, type HookFileChange, targetsOf } from "./hook-files.ts";
import { hasUnits } from "./units.ts";

export interface UninstallResult {
  agent: Stopped;
  /** Null where there were none. */
  units: Outcome | null;
  hooks: HookFileChange[];
  /** Null where the record is not on a state branch of this host's. */
  record: HandOver | null;
  kept: { path: string; what: string }[];
}

/** Ends all that runs for the bot, takes its hooks out, and pushes its state branch. It deletes none of its data. */
export async function uninstall(repo: Repo): Promise<UninstallResult> {
  const bot = await openBotOrLastGood(repo).catch(() => undefined);
  const installed = hasUnits(repo);
  // This throws if systemd cannot be reached, because the remaining units would restart the agent.
  if (installed && !repo.readOnly) managerUnitFolder();

  // The agent goes first, since the record of the units says where its server is. No nudge can restart it meanwhile.
  const end = async () => ({ agent: await stopAgent(bot), units: installed ? await uninstallUnits(repo) : null });
  const ended = await (bot && !bot.readOnly ? withAgentLock(bot, end, 2 * MINUTE) : end());
  if (!ended) throw new Fault("refused", "A nudge is still busy with the agent. Try again in a minute.");
  const hooks = targetsOf(repo, "project").map((target) => clearHookFile(target, bot?.settings, repo.readOnly));
  const record = bot ? await handOver(bot) : null;
  return { ...ended, hooks, record, kept: dataOf(repo, bot, hooks) };
}

async function stopAgent(bot: Bot | undefined): Promise<Stopped> {
  if (!bot) return { outcome: "left", detail: `without a usable ${SETTINGS_FILE} it cannot be found` };
  return (await runtimeFor(bot)).stop();
}

function dataOf(repo: Repo, bot: Bot | undefined, hooks: HookFileChange[]): UninstallResult["kept"] {
  const shared = targetsOf(repo, "global").filter(hasOurHooks);
  return [
    { path: join(repo.root, SETTINGS_FILE), what: "its settings" },
    { path: join(repo.root, "opsbot.d"), what: "its scripts" },
    { path: ledgerPath(repo, LEDGER.folder), what: "its logs" },
    { path: repo.stateDir, what: "its working state, with any open items" },
    { path: keptChannelsRoot(repo), what: "copies of its channels" },
    ...(bot
      ? [
          { path: secretsPath(bot.settings.name), what: "its secrets" },
          { path: join(cacheHome(), bot.settings.name), what: "its cache" },
        ]
      : []),
    ...hooks.flatMap(({ editedSkill }) => (editedSkill ? { path: editedSkill, what: "a skill that you edited" } : [])),
    ...shared.map((target) => ({ path: hookFilePath(target), what: "hooks that all your projects share" })),
    { path: forwarderPath(), what: "the forwarder, which all your bots share" },
  ].filter(({ path }) => existsSync(path));
}

function hasOurHooks(target: Target): boolean {
  try {
    return oursIn(readHookFile(hookFilePath(target)).text).length > 0;
  } catch {
    return false;
  }
}

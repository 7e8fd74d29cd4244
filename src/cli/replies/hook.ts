import { join, resolve } from "node:path";
import { sandboxConfig } from "../../agent/clients/codex-sandbox.ts";
import { CODEX_TRUST, globalFolder } from "../../agent/clients/hook-setup.ts";
import { type HookOutcome, installHooks, uninstallHooks } from "../../agent/hook-files/install.ts";
import { hookStatus } from "../../agent/hook-files/status.ts";
import { type Target, targetFor } from "../../agent/hook-files/target.ts";
import type { Reply } from "../../command.ts";
import { type Bot, openBot } from "../../state/bot.ts";
import { commandLine } from "../../system/command-line.ts";
import { messageOf } from "../../system/fault.ts";
import { launcher } from "../../system/package.ts";
import { findRepo } from "../../system/repo.ts";
import { count, shellQuote } from "../../system/text.ts";
import type { HookCall } from "../commands/hook.ts";
import { columns, paint } from "../style.ts";

const ENTRY_CHANGE = { missing: "added", stale: "replaced", extra: "removed", current: "kept" };
const SKILL_INSTALL = { missing: "added", stale: "replaced", edited: "kept", current: undefined };
const SKILL_UNINSTALL = { missing: undefined, stale: "removed", edited: "kept", current: "removed" };

export async function install(call: HookCall): Promise<Reply> {
  const target = await targetOf(call);
  const dryRun = call.flags["dry-run"] === true;
  const outcome = installHooks(target, { dryRun });
  const closing = outcome.changes.length > 0 ? "Hooks installed in" : "The hooks are already current in";
  const { bot, fault } = await botAt(resolve(call.flags.dir ?? call.folder));
  const advice = target.client === "codex" ? codexAdvice(bot) : [];
  const idle = fault && target.scope === "project" ? [`The hooks do nothing until this is a bot. ${fault}`] : [];
  const lines = outcomeLines(outcome, SKILL_INSTALL[outcome.skill.state], dryRun, `${closing} ${outcome.file}.`);
  return {
    text: [...lines, ...advice].join("\n"),
    json: { ...outcome, advice, dryRun },
    warnings: [...outcome.problems, ...idle],
  };
}

export async function uninstall(call: HookCall): Promise<Reply> {
  const dryRun = call.flags["dry-run"] === true;
  const outcome = uninstallHooks(await targetOf(call), { dryRun });
  const { changes, file, skill } = outcome;
  const closing = changes.length > 0 ? `${count(changes.length, "hook")} removed from` : "No hooks of ours are in";
  const lines = outcomeLines(outcome, SKILL_UNINSTALL[skill.state], dryRun, `${closing} ${file}.`);
  return { text: lines.join("\n"), json: { ...outcome, dryRun } };
}

export async function status(call: HookCall): Promise<Reply> {
  const target = await targetOf(call);
  const found = hookStatus(target);
  const { ok, file, entries, problems, skill } = found;
  const listed = [...entries, { state: skill.state, event: "skill", detail: skill.path }];
  const rows = columns(listed.map(({ state, event, detail }) => [state, event, detail])).map((row) =>
    row.replace(/^\w+/, (state) => paint(state === "current" ? "green" : "yellow", state)),
  );
  const current = entries.filter(({ state }) => state === "current").length;
  const summary = entries.length > 0 ? [`${current} of ${entries.length} hooks are current in ${file}.`] : [];
  const behind = current < entries.length || (ok && (skill.state === "missing" || skill.state === "stale"));
  const lines = [...rows, ...summary, ...problems, ...(behind ? [`Run: ${installCommand(target)}`] : [])];
  return { text: lines.join("\n"), json: found, exit: ok ? "done" : "refused" };
}

/** The `hook install` for a target, as it works from any folder. */
export function installCommand(target: Target): string {
  const where = target.scope === "global" ? "--scope global" : `--dir ${shellQuote(target.root)}`;
  return `${shellQuote(launcher)} hook install --client ${target.client} ${where}`;
}

/** What only the user can do before Codex runs the loop. */
export function codexAdvice(bot: Bot | undefined): string[] {
  const sandbox = "Codex's sandbox must let the loop write the git folder and the bot's cache folder, and use sockets.";
  return [
    "",
    ...CODEX_TRUST,
    "",
    sandbox,
    ...(bot
      ? [
          `Put these at the top of ${join(globalFolder("codex"), "config.toml")}:`,
          ...sandboxConfig(bot).map((line) => `  ${line}`),
        ]
      : [`For the lines to add, run: ${commandLine({ root: "BOT" }, "hook install --client codex --dry-run")}`]),
  ];
}

async function targetOf({ flags, repo }: HookCall): Promise<Target> {
  return targetFor(flags.client ?? "claude", flags, async () => (await repo()).root);
}

async function botAt(folder: string): Promise<{ bot?: Bot; fault?: string }> {
  try {
    return { bot: await openBot(findRepo(folder, { now: Date.now, readOnly: true })) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

function outcomeLines(
  { changes, skill }: HookOutcome,
  skillChange: string | undefined,
  dryRun: boolean,
  closing: string,
) {
  const rows = changes.map(({ state, event, detail }) => [
    ENTRY_CHANGE[state],
    event,
    state === "stale" ? `(${detail})` : detail,
  ]);
  if (skillChange)
    rows.push([skillChange, "skill", `${skill.path}${skill.state === "edited" ? " (you edited it)" : ""}`]);
  return [...columns(rows), dryRun ? "Dry run: nothing was changed." : closing];
}

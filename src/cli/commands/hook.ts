import { type HookOutcome, installHooks, uninstallHooks } from "../../agent/hook-files/install.ts";
import { hookStatus, rulesFault } from "../../agent/hook-files/status.ts";
import type { Target } from "../../agent/hook-files/target.ts";
import { CLIENTS } from "../../clients/index.ts";
import { command, DRY_RUN, HOOK_PLACE, NOTHING_CHANGED } from "../../command.ts";
import { hookTarget } from "../../operator/hook-target.ts";
import { CLIENT_NAMES, DEFAULT_CLIENT } from "../../settings/names.ts";
import { programName } from "../../system/launcher/command-line.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { count } from "../../system/text.ts";
import { columns, paint } from "../style.ts";

const WHERE = {
  client: { value: "CLIENT", choices: CLIENT_NAMES, help: `default: runtime.client, else ${DEFAULT_CLIENT}` },
  ...HOOK_PLACE,
} as const;

const ENTRY_CHANGE = { missing: "added", stale: "replaced", extra: "removed", current: "kept" };
const SKILL_INSTALL = { missing: "added", stale: "replaced", edited: "kept", current: undefined };
const SKILL_UNINSTALL = { missing: undefined, stale: "removed", edited: "kept", current: "removed" };

export const commands = [
  command({
    name: "hook install",
    summary: "Give the agent's client its hooks, the loop's skill and any allow rules",
    flags: { ...WHERE, ...DRY_RUN },
    example: "hook install --client codex",
    exits: "0 done · 1 the client's file cannot be parsed",
    async run(call) {
      const { target, bot, fault } = await hookTarget(call.flags, call);
      const dryRun = call.flags["dry-run"] === true;
      const outcome = installHooks(target, { dryRun, settings: bot?.settings });
      const closing = outcome.changes.length > 0 ? "Hooks installed in" : "The hooks are already current in";
      const advice = CLIENTS[target.client].launch.advice(bot);
      const idle = fault && target.scope === "project" ? [`The hooks do nothing until this is a bot. ${fault}`] : [];
      const lines = outcomeLines(outcome, SKILL_INSTALL[outcome.skill.state], dryRun, `${closing} ${outcome.file}.`);
      return {
        text: [...lines, ...advice].join("\n"),
        json: { ...outcome, advice, dryRun },
        warnings: [...outcome.problems, ...idle],
      };
    },
  }),
  command({
    name: "hook uninstall",
    summary: "Remove those hooks and rules, and the skill unless you edited it",
    flags: { ...WHERE, ...DRY_RUN },
    example: "hook uninstall --scope global",
    exits: "0 done · 1 the client's file cannot be parsed",
    async run(call) {
      const dryRun = call.flags["dry-run"] === true;
      const { target, bot } = await hookTarget(call.flags, call);
      const outcome = uninstallHooks(target, { dryRun, settings: bot?.settings });
      const { changes, file, skill } = outcome;
      const closing = changes.length > 0 ? `${count(changes.length, "hook")} removed from` : "No hooks of ours are in";
      const lines = outcomeLines(outcome, SKILL_UNINSTALL[skill.state], dryRun, `${closing} ${file}.`);
      return { text: lines.join("\n"), json: { ...outcome, dryRun } };
    },
  }),
  command({
    name: "hook status",
    summary: "Say which of the client's hooks and allow rules are missing or stale",
    flags: WHERE,
    example: "hook status --json",
    exits: "0 all are current · 1 some are not",
    async run(call) {
      const { target, bot } = await hookTarget(call.flags, call);
      const found = hookStatus(target, bot?.settings);
      const { ok, file, entries, problems, skill, rules } = found;
      const amiss = rulesFault(rules);
      const listed = [
        ...entries,
        ...(rules
          ? [{ state: amiss ? "stale" : "current", event: "rules", detail: amiss ?? "runtime.allow_loop" }]
          : []),
        { state: skill.state, event: "skill", detail: skill.path },
      ];
      const painted = (state: string) => paint(state === "current" ? "green" : "yellow", state);
      const rows = columns(listed.map(({ state, event, detail }) => [painted(state), event, detail]));
      const current = entries.filter(({ state }) => state === "current").length;
      const summary = entries.length > 0 ? [`${current} of ${entries.length} hooks are current in ${file}.`] : [];
      const behind =
        current < entries.length || amiss || (ok && (skill.state === "missing" || skill.state === "stale"));
      const lines = [...rows, ...summary, ...problems, ...(behind ? [`Run: ${installCommand(target)}`] : [])];
      return { text: lines.join("\n"), json: found, exit: ok ? "done" : "refused" };
    },
  }),
];

/** The `hook install` for a target, as it works from any folder. */
function installCommand(target: Target): string {
  const where = target.scope === "global" ? "--scope global" : `--dir ${shellQuote(target.root)}`;
  return `${programName()} hook install --client ${target.client} ${where}`;
}

function outcomeLines(
  { changes, rules, skill }: HookOutcome,
  skillChange: string | undefined,
  dryRun: boolean,
  closing: string,
) {
  const rows = changes.map(({ state, event, detail }) => [
    ENTRY_CHANGE[state],
    event,
    state === "stale" ? `(${detail})` : detail,
  ]);
  if (rules.missing.length > 0) rows.push(["added", "rules", `${rules.missing.length} for runtime.allow_loop`]);
  if (rules.extra.length > 0) rows.push(["removed", "rules", `${rules.extra.length} of runtime.allow_loop`]);
  if (skillChange)
    rows.push([skillChange, "skill", `${skill.path}${skill.state === "edited" ? " (you edited it)" : ""}`]);
  return [...columns(rows), dryRun ? NOTHING_CHANGED : closing];
}

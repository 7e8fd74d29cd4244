import { relative } from "node:path";
import { CODEX_TRUST } from "../../clients/hook-setup.ts";
import type { Reply } from "../../command.ts";
import type { Outcome } from "../../infra/install/install.ts";
import { commitLine, uncommitted } from "../../operator/init/commit.ts";
import type { HookFileChange } from "../../operator/upkeep/hook-files.ts";
import { uninstall } from "../../operator/upkeep/uninstall.ts";
import { upgrade } from "../../operator/upkeep/upgrade.ts";
import type { Bot } from "../../state/bot/open.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { failureLine } from "../commands/infra.ts";
import { columns } from "../style.ts";

const DRY = "Dry run: nothing was changed.";

export async function upgradeReply(bot: Bot): Promise<Reply> {
  const { units, hooks } = await upgrade(bot);
  const rows = changeRows(units, hooks, "update");
  const needsTrust = hooks.some(({ client, changed }) => client === "codex" && changed.includes("hooks"));
  const faults = [...(units?.failures ?? []).map(failureLine), ...hooks.flatMap(({ problems }) => problems)];
  const closing = faults.length > 0 ? "The bot is not fully up to date." : "The bot is up to date.";
  const lines = [
    ...rows,
    ...hooks.flatMap(({ editedSkill }) => (editedSkill ? `Kept ${editedSkill}, which you edited.` : [])),
    ...(units ? [] : [`It has no units. To install them: ${commandLine(bot, "infra install")}`]),
    ...(bot.readOnly ? [DRY] : [closing, ...commitAdvice(bot, hooks, "Upgrade the bot's hooks")]),
    ...(needsTrust ? ["", ...CODEX_TRUST] : []),
  ];
  return {
    text: lines.join("\n"),
    json: { units, hooks, dryRun: bot.readOnly },
    warnings: [...(units?.warnings ?? []), ...faults],
    exit: faults.length > 0 ? "refused" : "done",
  };
}

export async function uninstallReply(repo: Repo): Promise<Reply> {
  const done = await uninstall(repo);
  const { agent, units, hooks, kept } = done;
  const faults = [
    ...(agent.outcome === "left" ? [`The agent was not stopped: ${agent.detail}. If it runs, end it yourself.`] : []),
    ...hooks.flatMap(({ problems }) => problems),
  ];
  const lines = [
    ...(agent.outcome === "stopped" ? [`${repo.readOnly ? "Would stop" : "Stopped"} the agent.`] : []),
    ...(agent.outcome === "absent" ? ["The agent is not running."] : []),
    ...changeRows(units, hooks, "remove"),
    ...(kept.length > 0 ? ["", "Left in place:", ...columns(kept.map(({ path, what }) => [`  ${path}`, what]))] : []),
    ...(repo.readOnly ? [DRY] : commitAdvice(repo, hooks, "Remove the bot's hooks")),
  ];
  return {
    text: lines.join("\n"),
    json: { ...done, dryRun: repo.readOnly },
    warnings: [...(units?.warnings ?? []), ...faults],
    exit: faults.length > 0 ? "refused" : "done",
  };
}

function changeRows(units: Outcome | null, hooks: HookFileChange[], verb: string): string[] {
  return columns([
    ...(units?.changes ?? []).map(({ name, steps }) => [name, steps.join(", ")]),
    ...hooks.flatMap(({ file, changed }) => (changed.length > 0 ? [[file, `${verb} ${changed.join(", ")}`]] : [])),
  ]);
}

/** Uncommitted work holds back the bot's sync. */
function commitAdvice(repo: Repo, hooks: HookFileChange[], message: string): string[] {
  const written = hooks.flatMap(({ file, skill, changed }) => (changed.length > 0 ? [file, skill ?? []].flat() : []));
  const inside = written.map((path) => relative(repo.root, path)).filter((path) => !path.startsWith("../"));
  const paths = uncommitted(repo, inside);
  return paths.length > 0 ? ["", `Commit the change: ${commitLine(repo, paths, message)}`] : [];
}

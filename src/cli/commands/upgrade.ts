import { relative } from "node:path";
import { CLIENTS } from "../../clients/index.ts";
import { command, DRY_RUN, NOTHING_CHANGED } from "../../command.ts";
import type { Outcome } from "../../infra/install/install.ts";
import { commitLine, uncommitted } from "../../operator/init/commit.ts";
import type { HookFileChange } from "../../operator/upkeep/hook-files.ts";
import { upgrade } from "../../operator/upkeep/upgrade.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { columns } from "../style.ts";
import { failureLine } from "./infra.ts";

export const commands = [
  command({
    name: "upgrade",
    summary: "Bring the bot's units, hooks, skill, allow rules and sync script up to this package",
    flags: DRY_RUN,
    example: "upgrade --dry-run",
    exits: "0 done · 1 refused, a unit did not start, or a hook file cannot be used",
    async run(call) {
      const bot = await call.bot();
      const { units, hooks, scripts } = await upgrade(bot);
      const rows = [...changeRows(units, hooks, "update"), ...columns(scripts.map((path) => [path, "update"]))];
      const rehooked = new Set(hooks.filter(({ changed }) => changed.includes("hooks")).map(({ client }) => client));
      const trustAdvice = [...rehooked].flatMap((client) => CLIENTS[client].hooks.trustAdvice);
      const faults = [...(units?.failures ?? []).map(failureLine), ...hooks.flatMap(({ problems }) => problems)];
      const closing = faults.length > 0 ? "The bot is not fully up to date." : "The bot is up to date.";
      const lines = [
        ...rows,
        ...hooks.flatMap(({ editedSkill }) => (editedSkill ? `Kept ${editedSkill}, which you edited.` : [])),
        ...(units ? [] : [`It has no units. To install them: ${commandLine(bot, "infra install")}`]),
        ...(bot.readOnly
          ? [NOTHING_CHANGED]
          : [closing, ...commitAdvice(bot, hooks, "Upgrade the bot's hooks", scripts)]),
        ...(trustAdvice.length > 0 ? ["", ...trustAdvice] : []),
      ];
      return {
        text: lines.join("\n"),
        json: { units, hooks, scripts, dryRun: bot.readOnly },
        warnings: [...(units?.warnings ?? []), ...faults],
        exit: faults.length > 0 ? "refused" : "done",
      };
    },
  }),
];

export function changeRows(units: Outcome | null, hooks: HookFileChange[], verb: string): string[] {
  return columns([
    ...(units?.changes ?? []).map(({ name, steps }) => [name, steps.join(", ")]),
    ...hooks.flatMap(({ file, changed }) => (changed.length > 0 ? [[file, `${verb} ${changed.join(", ")}`]] : [])),
  ]);
}

/** Uncommitted work holds back the bot's sync. */
export function commitAdvice(repo: Repo, hooks: HookFileChange[], message: string, scripts: string[] = []): string[] {
  const written = hooks.flatMap(({ file, skill, changed }) => (changed.length > 0 ? [file, skill ?? []].flat() : []));
  const inside = written.map((path) => relative(repo.root, path)).filter((path) => !path.startsWith("../"));
  const paths = uncommitted(repo, [...inside, ...scripts]);
  return paths.length > 0 ? ["", `Commit the change: ${commitLine(repo, paths, message)}`] : [];
}

import { command, DRY_RUN, type Reply } from "../../command.ts";
import { install, type Outcome, uninstall } from "../../infra/install/install.ts";
import { type InfraStatus, infraStatus } from "../../infra/installed/status.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { journalCommand } from "../../system/systemd/journal.ts";
import { count, printable } from "../../system/text.ts";
import { columns, paint } from "../style.ts";

export const commands = [
  command({
    name: "infra install",
    summary: "Install or update the bot's systemd user units",
    flags: DRY_RUN,
    example: "infra install --dry-run",
    exits: "0 done · 1 refused, or a unit did not start",
    async run(call) {
      const bot = await call.bot();
      const outcome = await install(bot);
      const units = count(outcome.units.length, "unit");
      const done = `${units} installed in ${outcome.folder}.`;
      return outcomeReply(bot, outcome, outcome.changes.length > 0 ? done : `Nothing to change in ${units}.`);
    },
  }),
  command({
    name: "infra uninstall",
    summary: "Stop and remove the bot's units",
    flags: DRY_RUN,
    example: "infra uninstall",
    exits: "0 done · 1 systemd refused",
    async run(call) {
      const repo = await call.repo();
      const outcome = await uninstall(repo);
      const removed = outcome.changes.length;
      return outcomeReply(repo, outcome, removed ? `${count(removed, "unit")} removed.` : "No units are installed.");
    },
  }),
  command({
    name: "infra status",
    summary: "Say which units no longer match the settings, or do not run",
    flags: DRY_RUN,
    example: "infra status --json",
    exits: "0 all are current · 1 some are not",
    async run(call) {
      const bot = await call.bot();
      const status = infraStatus(bot);
      return { text: statusText(bot, status), json: status, exit: status.ok ? "done" : "refused" };
    },
  }),
];

function outcomeReply(repo: Repo, outcome: Outcome, closing: string): Reply {
  const { changes, failures, warnings } = outcome;
  const rows = columns(changes.map(({ name, steps }) => [name, steps.join(", ")]));
  const lines = repo.readOnly ? rows.flatMap((row, index) => [row, ...diffText(changes[index]?.diff ?? [])]) : rows;
  const last = repo.readOnly && changes.length > 0 ? `Dry run: nothing in ${outcome.folder} was changed.` : closing;
  return {
    text: [...lines, last].join("\n"),
    json: { ...outcome, dryRun: repo.readOnly },
    warnings: [...warnings, ...failures.map(failureLine)],
    exit: failures.length > 0 ? "refused" : "done",
  };
}

export function failureLine({ name, reason }: Outcome["failures"][number]): string {
  return `${name} did not start: ${reason}. See: ${journalCommand(name)}`;
}

function statusText(repo: Repo, { ok, units, problems }: InfraStatus): string {
  const rows = columns(units.map(({ name, state, reason }) => [state, name, printable(reason)]));
  const lines = units.flatMap(({ name, state, diff }, index) => [
    paint(state === "current" ? "green" : state === "failed" ? "red" : "yellow", state) +
      rows[index]?.slice(state.length),
    ...diffText(diff),
    ...(state === "failed" ? [`    See: ${journalCommand(name)}`] : []),
  ]);
  const drifted = units.filter((unit) => unit.state !== "current");
  const onlyDropIns = problems.length === 0 && drifted.every((unit) => unit.state === "overridden");
  const next = onlyDropIns ? "Remove the drop-ins, then run" : problems.length > 0 ? "Correct that, then run" : "Run";
  const closing = ok
    ? `All ${units.length} units are current.`
    : `${units.length - drifted.length} of ${units.length} units current. ${next}: ${commandLine(repo, "infra install")}`;
  return [...lines, ...problems, closing].join("\n");
}

function diffText(diff: readonly string[]): string[] {
  return diff.map((line) => `    ${paint(line.startsWith("+") ? "green" : "red", printable(line))}`);
}

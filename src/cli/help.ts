import { type Command, type CommandGroup, type Flag, GLOBAL_FLAGS, namesOf } from "../command.ts";
import { columns, paint } from "./style.ts";

export function listHelp(groups: readonly CommandGroup[], prefix: string): string {
  const isListed = (row: Command) => !row.internal && namesOf(row).some((name) => name.startsWith(prefix));
  const listed = groups
    .map(({ title, commands }) => ({ title, rows: commands.filter(isListed) }))
    .filter(({ rows }) => rows.length > 0);
  const line = ({ name, summary }: Command) => `${name.padEnd(18)} ${summary}`;
  return [
    "opsbot-core keeps a long-lived coding agent working when nobody is watching.",
    section("Usage", ["opsbot-core [-C DIR] COMMAND [--json] [--help]"]),
    ...listed.map(({ title, rows }) => section(title, rows.map(line))),
    section("Example", [`opsbot-core ${listed[0]?.rows[0]?.example}`]),
  ].join("\n\n");
}

export function commandHelp(command: Command): string {
  const flags = Object.entries<Flag>({ ...command.flags, ...GLOBAL_FLAGS });
  const { exits = "0 done" } = command;
  const spelling = (name: string, flag: Flag) => `${flag.short ? `-${flag.short}, ` : ""}${flagUsage(name, flag)}`;
  return [
    `${command.summary}.${command.earlierName ? ` Its earlier name, "${command.earlierName}", works too.` : ""}`,
    section("Usage", [`opsbot-core ${synopsis(command)}`]),
    section("Options", columns(flags.map(([name, flag]) => [spelling(name, flag), flag.help]))),
    section("Example", [`opsbot-core ${command.example}`]),
    section("Exit status", [`${exits}${/\b2 /.test(exits) ? "" : " · 2 bad usage, or cannot run"}`]),
  ].join("\n\n");
}

export function synopsis(command: Command): string {
  const flags = Object.entries(command.flags ?? {}).map(([name, flag]) => `[${flagUsage(name, flag)}]`);
  return [command.name, ...(command.args ?? []), ...flags].join(" ");
}

function flagUsage(name: string, flag: Flag): string {
  return `--${name}${flag.value ? ` ${flag.choices?.join("|") ?? flag.value}` : ""}`;
}

function section(title: string, lines: readonly string[]): string {
  return [paint("bold", title), ...lines].join("\n  ");
}

import type { Command, CommandGroup } from "../command.ts";
import { commandWords, DEFAULT_COMMAND, findCommand } from "./parse.ts";

/** By title in `--help`, then by a command's first word or two. The file under `*` is tried for any other word. */
export type Table = Record<string, Record<string, () => Promise<{ commands: Command[] }>>>;

/** The rows that a command line needs: those of its own file or, for help and for a mistyped name, all of them. */
export async function loadRows(table: Table, argv: readonly string[]): Promise<Command[]> {
  const given = commandWords(argv);
  const words = given.length > 0 ? given : [DEFAULT_COMMAND];
  const files = new Map(Object.values(table).flatMap((group) => Object.entries(group)));
  const load = files.get(words.slice(0, 2).join(" ")) ?? files.get(words[0] ?? "") ?? files.get("*");
  const own = (await load?.())?.commands ?? [];
  return findCommand(words, own) ? own : commandsIn(await loadGroups(table));
}

export function loadGroups(table: Table): Promise<CommandGroup[]> {
  return Promise.all(
    Object.entries(table).map(async ([title, files]) => ({
      title,
      commands: commandsIn(await Promise.all(Object.values(files).map((load) => load()))),
    })),
  );
}

export function commandsIn(groups: readonly { commands: Command[] }[]): Command[] {
  return groups.flatMap(({ commands }) => commands);
}

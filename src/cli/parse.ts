import { parseArgs } from "node:util";
import { type Command, type Flag, GLOBAL_FLAGS, namesOf } from "../command.ts";
import { Fault } from "../system/fault.ts";
import { suggestion } from "../system/suggestion.ts";
import { oneLine } from "../system/text.ts";

export type Parsed =
  | { kind: "version" }
  | { kind: "list"; prefix: string }
  | { kind: "help"; command: Command }
  | { kind: "run"; command: Command; args: string[]; flags: Record<string, string | boolean> };

export const DEFAULT_COMMAND = "status";

export function parseCommandLine(argv: readonly string[], commands: readonly Command[]): Parsed {
  const loose = parseLoosely(argv);
  const startsWithHelp = loose.positionals[0] === "help";
  const words = commandWords(argv);
  if (words.length === 0) {
    if (loose.values.version) return { kind: "version" };
    if (startsWithHelp || loose.values.help) return { kind: "list", prefix: "" };
    return parseCommandLine([DEFAULT_COMMAND, ...argv], commands);
  }

  const command = findCommand(words, commands);
  if (command) return startsWithHelp ? { kind: "help", command } : parseCall(argv, command);

  const names = commands.filter((row) => !row.internal).flatMap(namesOf);
  const family = names.filter((name) => name.startsWith(`${words[0]} `));
  if ((startsWithHelp || loose.values.help) && family.length > 0) return { kind: "list", prefix: `${words[0]} ` };
  if (words.length === 1 && family.length > 0) {
    throw new Fault("unusable", `"${words[0]}" needs a second word: ${family.join(", ")}.`);
  }
  const typed = oneLine(words.slice(0, 2).join(" "));
  const hint =
    suggestion(typed, names) || suggestion(words[0] ?? "", [...new Set(names.map((name) => name.split(" ")[0] ?? ""))]);
  throw new Fault("unusable", `Unknown command "${typed}".${hint} Run with --help for the list.`);
}

/** The positional words, which start with the command's name. */
export function commandWords(argv: readonly string[]): string[] {
  const { positionals } = parseLoosely(argv);
  return positionals.slice(positionals[0] === "help" ? 1 : 0);
}

export function findCommand(words: readonly string[], commands: readonly Command[]): Command | undefined {
  return [words.slice(0, 2).join(" "), words[0] ?? ""]
    .map((name) => commands.find((row) => namesOf(row).includes(name)))
    .find(Boolean);
}

function parseLoosely(argv: readonly string[]) {
  return parseArgs({ args: [...argv], options: optionsFor(GLOBAL_FLAGS), strict: false });
}

function parseCall(argv: readonly string[], command: Command): Parsed {
  const known: Record<string, Flag> = { ...GLOBAL_FLAGS, ...command.flags };
  const usage = (problem: string) => new Fault("unusable", `${problem} See "${command.name} --help".`);
  const { tokens, positionals, values } = parseArgs({
    args: command.passesOnAfterFirstArg ? endFlagsAfterFirstArg(argv, command) : [...argv],
    options: optionsFor(known),
    strict: false,
    tokens: true,
  });

  // Only with the command's own flags known can "-h" be told from a value that starts with a dash.
  if (values.help === true) return { kind: "help", command };

  const flags: Record<string, string | boolean> = {};
  const spellings = Object.keys(known).map((name) => `--${name}`);
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value } = token;
    const flag = Object.hasOwn(known, name) ? known[name] : undefined;
    if (!flag) throw usage(`Unknown flag ${oneLine(rawName)}.${suggestion(rawName, spellings)}`);
    if (!flag.value && value !== undefined) throw usage(`${rawName} takes no value.`);
    if (flag.value && (value === undefined || (!token.inlineValue && spellings.includes(value)))) {
      throw usage(`${rawName} needs a value: ${rawName} ${flag.value}.`);
    }
    if (flag.choices && value !== undefined && !flag.choices.includes(value)) {
      throw usage(`${rawName} must be one of ${flag.choices.join(", ")}.${suggestion(value, flag.choices)}`);
    }
    flags[name] = value ?? true;
  }

  const args = positionals.slice(command.name.split(" ").length);
  const expected = command.args ?? [];
  const missing = expected.filter((name) => !name.startsWith("["))[args.length];
  if (missing) throw usage(`${command.name} needs ${missing}.`);
  const extra = expected.at(-1)?.includes("...") ? undefined : args[expected.length];
  if (extra !== undefined) throw usage(`Unexpected argument "${oneLine(extra)}".`);
  return { kind: "run", command, args, flags };
}

/** Puts `--` after the command's first argument, unless one stands before it. */
function endFlagsAfterFirstArg(argv: readonly string[], { name, flags }: Command): string[] {
  const options = optionsFor({ ...GLOBAL_FLAGS, ...flags });
  const { tokens } = parseArgs({ args: [...argv], options, strict: false, tokens: true });
  const first = tokens.filter(({ kind }) => kind === "positional")[name.split(" ").length];
  if (!first || tokens.some(({ kind, index }) => kind === "option-terminator" && index < first.index)) return [...argv];
  return [...argv.slice(0, first.index + 1), "--", ...argv.slice(first.index + 1)];
}

function optionsFor(flags: Record<string, Flag>) {
  return Object.fromEntries(
    Object.entries(flags).map(([name, { value, short }]) => [
      name,
      { type: value ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
    ]),
  );
}

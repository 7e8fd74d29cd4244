import { parseArgs } from "node:util";
import { messageOf, oneLine, suggestion } from "../../src/monitor-api.ts";
import type { Result, Status } from "./contracts.ts";

type Line = Result | { loop: string; label: string };

interface Command {
  about: string;
  operand?: string;
  takesDryRun?: boolean;
  perform(operand: string, options: { dryRun: boolean }): AsyncIterable<Line> | Iterable<Line | Promise<Line>>;
}

const FAILURES: readonly Status[] = ["fix-failed", "wrong-loop", "no-matching-loop", "error"];

export async function runCli(argv: readonly string[], commands: Record<string, Command>): Promise<void> {
  try {
    const { values, positionals } = parseArgs({ args: [...argv], options: OPTIONS, allowPositionals: true });
    if (values.help) return await print(usageOf(commands));
    const [name = "", ...operands] = positionals;
    const dryRun = values["dry-run"] ?? false;
    const command = chosen(commands, name, operands, dryRun);
    for await (const line of command.perform(operands[0] ?? "", { dryRun })) {
      if ("status" in line && FAILURES.includes(line.status)) process.exitCode = 1;
      await print(values.json ? JSON.stringify(line, withoutData) : worded(line));
    }
  } catch (error) {
    process.exitCode = 1;
    process.stderr.write(`${oneLine(messageOf(error))}\n\n${usageOf(commands)}\n`);
  }
}

export function prNumber(word: string): number {
  if (!/^#?[1-9]\d{0,14}$/.test(word)) throw new Error(`"${word}" is not a pull request's number.`);
  return Number(word.replace("#", ""));
}

const OPTIONS = {
  "dry-run": { type: "boolean" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

function chosen(commands: Record<string, Command>, name: string, operands: string[], dryRun: boolean): Command {
  if (!name) throw new Error("Give a command.");
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!command) throw new Error(`There is no command "${name}".${suggestion(name, Object.keys(commands))}`);
  if (operands.length !== (command.operand ? 1 : 0)) {
    throw new Error(`${name} takes ${command.operand ? `one <${command.operand}>` : "no argument"}.`);
  }
  if (dryRun && !command.takesDryRun) throw new Error(`${name} has no --dry-run.`);
  return command;
}

function usageOf(commands: Record<string, Command>): string {
  const row = (words: string, about: string) => `  ${words.padEnd(22)}${about}`;
  return [
    "Commands:",
    ...Object.entries(commands).map(([name, { operand, about }]) =>
      row(operand ? `${name} <${operand}>` : name, about),
    ),
    "Options:",
    row("--dry-run", "With run: only sense and pick"),
    row("--json", "Print each result as a line of JSON"),
  ].join("\n");
}

function worded(line: Line): string {
  if ("label" in line) return `${line.loop}\t${oneLine(line.label)}`;
  return [line.status, line.loop, line.summary].filter(Boolean).join(" · ");
}

/** A signal's `data` is the sensor's own, and may be huge or circular. */
function withoutData(key: string, value: unknown): unknown {
  return key === "data" ? undefined : value;
}

/** Waits for the write, since a loop file may call `process.exit` next. */
function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, () => resolve()));
}

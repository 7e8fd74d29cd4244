// What the known runners print for people, which is all that there is behind a script.
import type { Case } from "./reading.ts";

/** Each matches the heading of one failure, with its `name` and, as far as the runner shows it there, its `message`. */
const FAILURES = Object.values({
  vitest: /^ FAIL {2}(?<name>.+?)(?: \[ .+ \])?\n(?=(?: FAIL {2}.*\n)*(?<message>[^⎯]*))/gm,
  jest: /^ {2}● (?!Console$)(?<name>.+)\n(?<message>(?:\n| {4}.*\n)*)/gm,
  mocha: /^ {2}\d+\) (?<name>.+(?:\n {7,}\S.*)*):\n(?<message>(?:\n| {4}.*\n)*)/gm,
  node: /^test at .+\n✖ (?<name>.+?)(?: \([\d.]+ms\))?\n(?<message>(?: .*\n|\n(?= ))*)/gm,
  pytest: /^(?:FAILED|ERROR) (?<name>\S+\.py(?:::.+?)?)(?: - (?<message>.*))?$/gm,
  go: /^ *--- FAIL: (?<name>\S+) \(.*\n(?<message>(?: +(?!-| ).*\n)*)/gm,
  cargo: /^---- (?<name>.+) stdout ----\n(?<message>(?:(?!---- |failures:$).*\n)*)/gm,
  bun: /^(?:(?<message>error: .*\n(?:(?!\(\w+\) |error: ).*\n)*))?\(fail\) (?<name>.+?)(?: \[[\d.]+ms\])?$/gm,
  deno: /^(?<name>.+) => \S+:\d+:\d+\n(?<message>error: (?:.+\n)*)/gm,
});

/** The lines with which a runner counts its tests. Those that count files or suites are not among them. */
const SUMMARY =
  /^(?:\S+ test: )? *(?:Tests:? .*|test result: .*|(?:ok|FAILED) \| .*|[= ]*\d+ (?:passed|failed)\b.* in [\d.]+s.*|\d+ (?:passing|failing|pass|fail)\b.*|[#ℹ] (?:pass|fail) +\d+)$/gm;

export function printedFailures(output: string): Case[] {
  // Jest and bun list their failures a second time at the end.
  const once = output.replace(
    /^(?:Summary of all failing tests|\d+ tests? failed:)$[\s\S]*?^(?=Tests:| \d+ pass$)/gm,
    "",
  );
  // Only jest has the file on a line of its own above.
  const files = once.includes("  ● ") ? [...once.matchAll(/^ ?FAIL +(?:\.\/)?([^\s.]\S*)/gm)] : [];
  return FAILURES.flatMap((pattern) => [...once.matchAll(pattern)]).map(({ groups, index }): Case => {
    const { name = "", message } = groups ?? {};
    const file = files.findLast((heading) => heading.index < index)?.[1];
    const title = name.replace(/ › |\n +/g, " > ");
    return { name: file ? `${file} > ${title}` : title, status: "failed", message, file };
  });
}

/** The sum of all the summaries, since a script may start several runners. Undefined if there is none. */
export function printedCounts(output: string): { passed: number; failed: number } | undefined {
  const summaries = output.match(SUMMARY);
  const sum = (word: string) => {
    const pattern = new RegExp(`(\\d+) ${word}(?:ed|ing)?\\b|[#ℹ] ${word} +(\\d+)`);
    const matches = summaries?.map((line) => pattern.exec(line)) ?? [];
    return matches.reduce((total, match) => total + Number(match?.[1] ?? match?.[2] ?? 0), 0);
  };
  return summaries ? { passed: sum("pass"), failed: sum("fail") } : undefined;
}

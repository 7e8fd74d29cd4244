import { diffArrays } from "diff";

/** The lines that differ between two unit files, as `- old` and `+ new`. Undefined stands for no file. */
export function diffLines(before: string | undefined, after: string | undefined): string[] {
  return diffArrays(lines(before), lines(after))
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) => value.map((line) => `${added ? "+" : "-"} ${line}`.trimEnd()));
}

function lines(text: string | undefined): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

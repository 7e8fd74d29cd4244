/** The nearest-rank percentile, or undefined of no values. */
export function percentile(values: readonly number[], percent: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

/** A Markdown table that also reads well in a terminal. The first row is the head, and the first column is text. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(3, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cell: (width: number, column: number) => string) => `| ${widths.map(cell).join(" | ")} |`;
  const [head, ...body] = rows.map((row) =>
    line((width, column) => (row[column] ?? "")[column === 0 ? "padEnd" : "padStart"](width)),
  );
  return [head, line((width, column) => (column === 0 ? "-" : ":").padStart(width, "-")), ...body].join("\n");
}

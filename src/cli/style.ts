const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

/** Colours text when stdout is a terminal and `NO_COLOR` is not set. */
export function paint(colour: keyof typeof COLOURS, text: string): string {
  const wanted = !process.env.NO_COLOR && process.env.TERM !== "dumb" && process.stdout.isTTY;
  return wanted ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}

/** Lines up rows of plain cells. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return rows.map((row) => (indent + row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("  ")).trimEnd());
}

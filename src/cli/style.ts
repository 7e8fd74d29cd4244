import { styleText } from "node:util";
import stringWidth from "string-width";

/** Colours text when stdout is a terminal and `NO_COLOR` is not set. */
export function paint(colour: "bold" | "dim" | "red" | "green" | "yellow", text: string): string {
  // styleText's own check lets FORCE_COLOR colour a pipe and outrank NO_COLOR.
  const wanted = !process.env.NO_COLOR && process.env.TERM !== "dumb" && process.stdout.isTTY;
  return wanted ? styleText(colour, text, { validateStream: false }) : text;
}

/** Lines up rows of cells, which may be painted. A column of figures is set to the right. */
export function columns(
  rows: readonly (readonly string[])[],
  indent = "",
  isFigure = (_column: number) => false,
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, index: number) => {
    const room = " ".repeat((widths[index] ?? 0) - stringWidth(cell));
    return isFigure(index) ? room + cell : cell + room;
  };
  return rows.map((row) => (indent + row.map(pad).join("  ")).trimEnd());
}

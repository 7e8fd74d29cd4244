import { stripVTControlCharacters } from "node:util";

/** One row of a captured screen, without escapes or trailing blanks. */
export interface Row {
  text: string;
  /** The same row less its faint text, which is how clients draw a placeholder. */
  solid: string;
}

/** A screen, cut at the edges of its input box. */
export type Parts = Record<"above" | "input" | "footer", Row[]>;

interface Style {
  faint: boolean;
  inverse: boolean;
}

// oxlint-disable-next-line no-control-regex
const SGR = /\u001b\[([\d;:]*)m/;

/** Splits a capture, with or without SGR codes, into rows. A style lasts across rows until it is reset. */
export function rowsOf(capture: string): Row[] {
  const style = { faint: false, inverse: false };
  return capture.split(/\r?\n/).map((line) => {
    const runs: (Style & { text: string })[] = [];
    for (const [index, part] of line.split(SGR).entries()) {
      if (index % 2 === 1) restyle(style, part);
      else if (part) runs.push({ ...style, text: stripVTControlCharacters(part) });
    }
    // A client that paints its own cursor shows the first letter of a placeholder inverted, not faint.
    const solid = runs.filter(
      (run, index) => !run.faint && !(run.inverse && run.text.length === 1 && runs[index + 1]?.faint),
    );
    return { text: joined(runs), solid: joined(solid) };
  });
}

/** The last row that starts at the left edge. Clients indent whatever continues an entry. */
export function lastEntry(rows: readonly Row[]): string {
  return rows.findLast((row) => /^\S/.test(row.text))?.text ?? "";
}

/** A footer from the client's own row of hints on, since a status line above it may say anything. Without that row, all of it. */
export function hintsOf(footer: readonly Row[], firstRow: RegExp): Row[] {
  const start = footer.findLastIndex((row) => firstRow.test(row.text));
  return footer.slice(Math.max(start, 0));
}

/** Whether rows hold a selected option or the key hints of a menu. */
export function showsMenu(rows: readonly Row[]): boolean {
  const signs =
    /^[\s│]*[❯›»]\s+\d+\.\s|\besc to (cancel|go back|close)\b|\benter to (select|confirm|continue|submit)\b/i;
  return rows.some((row) => signs.test(row.text));
}

function joined(runs: readonly { text: string }[]): string {
  return runs
    .map((run) => run.text)
    .join("")
    .trimEnd();
}

function restyle(style: Style, parameters: string): void {
  const codes = parameters.split(";").map(Number);
  for (let at = 0; at < codes.length; at++) {
    const code = codes[at];
    // The 2 in a colour such as 38;2;r;g;b or 38;5;2 does not mean faint.
    if (code === 38 || code === 48 || code === 58) at += codes[at + 1] === 2 ? 4 : 2;
    if (code === 0 || code === 2 || code === 22) style.faint = code === 2;
    if (code === 0 || code === 7 || code === 27) style.inverse = code === 7;
  }
}

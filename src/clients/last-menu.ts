import type { Row } from "./rows.ts";

const FIRST_OPTION = /^\s*([❯›»]\s+)?1\.\s/;
/** A client draws a rule, or starts a row at the left edge, between its conversation and a dialog. */
const OUTSIDE = /^[^\s❯›»]/;
const HEADING_ROWS = 6;

/** The numbered menu that ends the screen. Each part is joined into one line, since a narrow pane wraps it. */
export function lastMenu(rows: readonly Row[]): { heading: string; options: string } | undefined {
  const written = rows.map(({ text }) => text).filter(Boolean);
  const first = written.findLastIndex((text) => FIRST_OPTION.test(text));
  if (first < 0 || written.slice(first).some((text) => OUTSIDE.test(text))) return undefined;
  const above = written.slice(0, first).slice(-HEADING_ROWS);
  const joined = (texts: string[]) => texts.map((text) => text.trim()).join(" ");
  return {
    heading: joined(above.slice(above.findLastIndex((text) => OUTSIDE.test(text)) + 1)),
    options: joined(written.slice(first)),
  };
}

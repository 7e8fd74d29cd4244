import type { ScreenReader } from "../client.ts";
import { lastEntry, type Row, showsMenu } from "../rows.ts";

const BLANK: Row = { text: "", solid: "" };

export const screen: ScreenReader = {
  read,
  input: (rows) => partsOf(rows).input,
  promptSign: /^›/,
  collapsedPaste: /^\[PastedContent\d+chars\]$/,
};

/**
 * Reads Codex's prompt: a `›` row with nothing but indented rows below. Gives nothing when there is none.
 * The prompt is empty only when it shows its placeholder, above a blank row and one short footer.
 */
function read(rows: readonly Row[]): ReturnType<ScreenReader["read"]> {
  const { above, input, footer } = partsOf(rows);
  const [prompt, ...more] = input;
  if (!prompt || !/^›(\s|$)/.test(prompt.text)) return undefined;

  // Codex draws a box with this bare footer before it has loaded, and may then ask for trust, or exit.
  if (footer.length === 1 && footer[0]?.text.trim() === "? for shortcuts") return undefined;
  if (showsMenu([...input, ...footer])) return "dialog";
  // The status row makes way for an answer as it streams in, and the hint then moves to the footer.
  if (/\(.*esc to interrupt\)/i.test(lastEntry(above))) return "working";
  if (footer.some((row) => /esc to interrupt/i.test(row.text))) return "working";
  if (prompt.solid !== "›" || prompt.text === "›" || more.some((row) => row.text)) return "draft";
  return footer.length === 1 || footer.length === 2 ? "empty" : undefined;
}

/** Codex edges its box with shaded blank rows, or with rules where it cannot learn the terminal's colours. */
function partsOf(drawn: readonly Row[]): Record<"above" | "input" | "footer", Row[]> {
  const rows = drawn.map((row) => (/^─+$/.test(row.text) ? BLANK : row));
  const top = rows.findLastIndex((row) => /^\S/.test(row.text));
  const written = rows.slice(0, rows.findLastIndex((row) => row.text !== "") + 1);
  const gap = written.findLastIndex((row) => row.text === "");
  const bottom = gap > top ? gap : written.length;
  return { above: written.slice(0, top), input: written.slice(top, bottom), footer: written.slice(bottom + 1) };
}

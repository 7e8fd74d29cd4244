import type { ScreenReader } from "../client.ts";
import { hintsOf, lastEntry, type Parts, type Row, showsMenu } from "../rows.ts";

const BLANK: Row = { text: "", solid: "" };
/** `»` is drawn at the highest effort. */
const PROMPT_SIGN = /^[›»]/;
/** Known by its words too, for a capture that has lost its styles. */
const PLACEHOLDER = "Ask Codex to do anything";
/** The time that a turn has run, and the hint after it, which a narrow pane cuts short. */
const STATUS_ROW = /\(\d[\dhms ]*(• esc|[• es]*…$)/;
/** Above this row is the status line, which wraps, and holds the thread's title. */
const HINT_ROW = /^\s+(← for agents|\? for shortcuts)/;

export const screen: ScreenReader = {
  read,
  input: (rows) => partsOf(rows).input,
  promptSign: PROMPT_SIGN,
  collapsedPaste: /^\[PastedContent\d+chars\]$/,
};

/**
 * Reads Codex's prompt: a `›` row with nothing but indented rows below. Gives nothing when there is none.
 * The prompt is empty only when it shows its placeholder, above a blank row and a footer.
 */
function read(rows: readonly Row[]): ReturnType<ScreenReader["read"]> {
  const { above, input, footer } = partsOf(rows);
  const [prompt, ...more] = input;
  if (!prompt || !/^[›»](\s|$)/.test(prompt.text)) return undefined;

  // Codex draws a box with this bare footer before it has loaded, and may then ask for trust, or exit.
  if (footer.length === 1 && footer[0]?.text.trim() === "? for shortcuts") return undefined;
  const words = prompt.text.slice(1).trim();
  const placeholder = words === PLACEHOLDER || (words !== "" && prompt.solid.length === 1);
  const empty = placeholder && more.every((row) => row.text === "");
  // A draft hides the row of hints, so only a menu's last row can be told from the status line.
  const hints = empty ? hintsOf(footer, HINT_ROW) : footer.slice(-1);
  if (showsMenu([prompt, ...hints])) return "dialog";
  // The status row makes way for an answer as it streams in, and the hint then moves to the footer.
  if (STATUS_ROW.test(lastEntry(above))) return "working";
  if (hints.some((row) => /esc to interrupt/i.test(row.text))) return "working";
  if (!empty) return "draft";
  return footer.length > 0 ? "empty" : undefined;
}

/** Codex edges its box with shaded blank rows, or with rules where it cannot learn the terminal's colours. */
function partsOf(drawn: readonly Row[]): Parts {
  const rows = drawn.map((row) => (/^─+$/.test(row.text) ? BLANK : row));
  const top = rows.findLastIndex((row) => /^\S/.test(row.text));
  const written = rows.slice(0, rows.findLastIndex((row) => row.text !== "") + 1);
  const gap = written.findLastIndex((row) => row.text === "");
  const bottom = gap > top ? gap : written.length;
  return { above: written.slice(0, top), input: written.slice(top, bottom), footer: written.slice(bottom + 1) };
}

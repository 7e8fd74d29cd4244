import type { ScreenReader } from "../client.ts";
import { hintsOf, lastEntry, type Parts, type Row, showsMenu } from "../rows.ts";

/** With reduced motion the spinner is the dot that also starts an answer, so more of its row must fit. */
const SPINNER = /^[·✢✳✶✻✽*] \S.*…|^● (\S+…$|.*… \(\d)/;
/** The row that names the permission mode. Above it are the user's status line, and notices such as the wait for a limit. */
const MODE_ROW = /^\s+(-- [A-Z ]+ -- )?[⏸⏵]/;
/** A narrow pane cuts the hint short. */
const INTERRUPT_HINT = /esc to interrupt|· esc( to?)?( i[a-z]*)? ?…$/i;
/** What a paste or an image in a draft collapses to, in whatever style it is drawn. */
const ATTACHMENT = /\[(Pasted|Image)\b/;
/** Known by its words too, since a client without colours would else hide every failed turn behind a draft. */
const RETRY_PLACEHOLDER = /^❯\sSend a message to try again$/;

export const screen: ScreenReader = {
  read,
  input: (rows) => partsOf(rows).input,
  promptSign: /^❯/,
  collapsedPaste: /^\[Pastedtext#\d+(\+\d+lines?)?\]$/,
};

/**
 * Reads Claude Code's input box. Gives nothing when there is none.
 * The conversation above the box may quote anything, so only the spinner is looked for there.
 */
function read(rows: readonly Row[]): ReturnType<ScreenReader["read"]> {
  const { above, input, footer } = partsOf(rows);
  const [first, ...more] = input;
  // `!` replaces the prompt sign while a shell command is being typed.
  if (!first || !/^[❯!](\s|$)/.test(first.text)) return undefined;

  const hints = hintsOf(footer, MODE_ROW);
  if (showsMenu(hints)) return "dialog";
  if (hints.some((row) => INTERRUPT_HINT.test(row.text))) return "working";
  // The footer is indented. Anything else was written after the box, such as a shell's prompt.
  if (lastEntry(footer)) return undefined;
  if (SPINNER.test(lastEntry(above))) return "working";

  const typed = !/^❯?$/.test(first.solid) && !RETRY_PLACEHOLDER.test(first.text);
  const continued = more.some((row) => row.solid !== "" || row.text === "");
  return typed || continued || first.text.startsWith("!") || ATTACHMENT.test(first.text) ? "draft" : "empty";
}

/**
 * The box ends at the last rule, and all its rows but the first are indented, a typed rule too.
 * The session's name may leave no more of its upper edge than the last stroke.
 */
function partsOf(rows: readonly Row[]): Parts {
  const bottom = rows.findLastIndex((row) => /^─+$/.test(row.text));
  const top = rows.findLastIndex((row, index) => index < bottom && /^\S/.test(row.text));
  if (!rows[top - 1]?.text.endsWith("─")) return { above: [...rows], input: [], footer: [] };
  return { above: rows.slice(0, top - 1), input: rows.slice(top, bottom), footer: rows.slice(bottom + 1) };
}

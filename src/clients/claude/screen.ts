import type { ScreenReader } from "../client.ts";
import { lastEntry, type Row, showsMenu } from "../rows.ts";

/** An edge of the input box, which may carry the session's name. A rule inside a draft is indented. */
const RULE = /^───(.*─)?$/;
const SPINNER = /^[·✢✳✶✻✽*] \S.*…/;
/** What a paste or an image in a draft collapses to, in whatever style it is drawn. */
const ATTACHMENT = /\[(Pasted|Image)\b/;
/** Known by its words too, since a capture without styles would else hide every failed turn behind a draft. */
const RETRY_PLACEHOLDER = /^❯\sSend a message to try again$/;

export const screen: ScreenReader = {
  read,
  input(rows) {
    const [top = 0, bottom = 0] = edgesOf(rows);
    return rows.slice(top + 1, bottom);
  },
  promptSign: /^❯/,
  collapsedPaste: /^\[Pastedtext#\d+(\+\d+lines?)?\]$/,
};

/**
 * Reads Claude Code's input box: the `❯` row between the last two rules. Gives nothing when there is none.
 * The conversation above the box may quote anything, so only the spinner is looked for there.
 */
function read(rows: readonly Row[]): ReturnType<ScreenReader["read"]> {
  const [top, bottom] = edgesOf(rows);
  if (top === undefined || bottom === undefined) return undefined;
  const [first, ...more] = rows.slice(top + 1, bottom);
  // `!` replaces the prompt sign while a shell command is being typed.
  if (!first || !/^[❯!](\s|$)/.test(first.text)) return undefined;

  const footer = rows.slice(bottom + 1);
  if (showsMenu(footer)) return "dialog";
  if (footer.some((row) => /esc to interrupt/i.test(row.text))) return "working";
  // The footer is indented. Anything else was written after the box, such as a shell's prompt.
  if (lastEntry(footer)) return undefined;
  if (SPINNER.test(lastEntry(rows.slice(0, top)))) return "working";

  const typed = !/^❯?$/.test(first.solid) && !RETRY_PLACEHOLDER.test(first.text);
  const continued = more.some((row) => row.solid !== "" || row.text === "");
  return typed || continued || first.text.startsWith("!") || ATTACHMENT.test(first.text) ? "draft" : "empty";
}

function edgesOf(rows: readonly Row[]): number[] {
  return rows.flatMap((row, index) => (RULE.test(row.text) ? [index] : [])).slice(-2);
}

import { claudeInput, readClaudeScreen } from "./claude/screen.ts";
import { codexInput, readCodexScreen } from "./codex/screen.ts";
import { rowsOf, showsMenu } from "./rows.ts";

/** Only `empty` may be typed into. */
export type Screen = "empty" | "draft" | "dialog" | "working" | "unknown";

/** How many of the last written rows a dialog's options or key hints must be within. */
const DIALOG_ROWS = 12;

/** What an agent's visible screen shows. Keep the SGR codes in the capture, or a placeholder reads as a draft. */
export function readScreen(capture: string): Screen {
  const rows = rowsOf(capture);
  const [one, other] = [readClaudeScreen(rows), readCodexScreen(rows)];
  // Where one client's prompt lies above another's, either may be a leftover or a quotation.
  if (one && other && one !== other) return "unknown";
  return one ?? other ?? (showsMenu(rows.filter((row) => row.text).slice(-DIALOG_ROWS)) ? "dialog" : "unknown");
}

/** What each client shows in place of a long paste, less its blanks. */
const COLLAPSED = /^\[Pasted(text#\d+(\+\d+lines?)?|Content\d+chars)\]$/;
/** An input box with this many rows may have scrolled, and show only the end of its text. */
const SCROLLING_ROWS = 5;

/** Whether the agent rests with `text`, and nothing else, in its input box. Wrapping moves blanks, so they are ignored. */
export function holdsOnly(capture: string, text: string): boolean {
  if (readScreen(capture) !== "draft") return false;
  const rows = rowsOf(capture);
  const input = readClaudeScreen(rows) ? claudeInput(rows) : codexInput(rows);
  const squeezed = (words: string) => words.normalize().replace(/\s/g, "");
  const shown = (part: "text" | "solid") =>
    squeezed(
      input
        .map((row) => row[part])
        .join("")
        .replace(/^[❯›]/, ""),
    );
  const [typed, wanted] = [shown("solid"), squeezed(text)];
  const long = text.length > 800 || text.split("\n").length > 2;
  if (typed === wanted || (long && COLLAPSED.test(shown("text")))) return true;
  return input.length >= SCROLLING_ROWS && typed !== "" && wanted.endsWith(typed);
}

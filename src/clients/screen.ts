import type { Screen } from "./client.ts";
import { CLIENTS } from "./index.ts";
import { rowsOf, showsMenu } from "./rows.ts";

const READERS = Object.values(CLIENTS).map(({ screen }) => screen);

/** How many of the last written rows a dialog's options or key hints must be within. */
const DIALOG_ROWS = 12;

/** What an agent's visible screen shows. Keep the SGR codes in the capture, or a placeholder reads as a draft. */
export function readScreen(capture: string): Screen {
  const rows = rowsOf(capture);
  const [reading, other] = new Set(READERS.flatMap((reader) => reader.read(rows) ?? []));
  // Where one client's prompt lies above another's, either may be a leftover or a quotation.
  if (other) return "unknown";
  return reading ?? (showsMenu(rows.filter((row) => row.text).slice(-DIALOG_ROWS)) ? "dialog" : "unknown");
}

/** An input box with this many rows may have scrolled, and show only the end of its text. */
const SCROLLING_ROWS = 5;

/** Whether the agent rests with `text`, and nothing else, in its input box. Wrapping moves blanks, so they are ignored. */
export function holdsOnly(capture: string, text: string): boolean {
  const rows = rowsOf(capture);
  const reader = READERS.find((each) => each.read(rows));
  if (!reader || readScreen(capture) !== "draft") return false;
  const input = reader.input(rows);
  const squeezed = (words: string) => words.normalize().replace(/\s/g, "");
  const shown = (part: "text" | "solid") =>
    squeezed(
      input
        .map((row) => row[part])
        .join("")
        .replace(reader.promptSign, ""),
    );
  const [typed, wanted] = [shown("solid"), squeezed(text)];
  const long = text.length > 800 || text.split("\n").length > 2;
  if (typed === wanted || (long && reader.collapsedPaste.test(shown("text")))) return true;
  return input.length >= SCROLLING_ROWS && typed !== "" && wanted.endsWith(typed);
}

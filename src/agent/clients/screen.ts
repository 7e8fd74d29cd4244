import { readClaudeScreen } from "./claude-screen.ts";
import { readCodexScreen } from "./codex-screen.ts";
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

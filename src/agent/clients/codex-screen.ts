import { lastEntry, type Row, showsMenu } from "./rows.ts";

/**
 * Reads Codex's prompt: a `›` row with nothing but indented rows below. Gives nothing when there is none.
 * No box marks where a draft ends, so the prompt is empty only above a blank row and one short footer.
 */
export function readCodexScreen(rows: readonly Row[]): "empty" | "draft" | "dialog" | "working" | undefined {
  const at = rows.findLastIndex((row) => /^\S/.test(row.text));
  const [prompt, ...below] = rows.slice(at);
  if (!prompt || !/^›(\s|$)/.test(prompt.text)) return undefined;

  if (showsMenu([prompt, ...below])) return "dialog";
  if (/\(.*esc to interrupt\)/i.test(lastEntry(rows.slice(0, at)))) return "working";
  if (!/^›?$/.test(prompt.solid) || below[0]?.text) return "draft";
  const footer = below
    .map((row) => row.text)
    .join("\n")
    .trim();
  return footer.split("\n").length <= 2 ? "empty" : undefined;
}

/** The rows from the prompt down to the blank row above the footer, on a screen that has a prompt. */
export function codexInput(rows: readonly Row[]): Row[] {
  const from = rows.findLastIndex((row) => /^\S/.test(row.text));
  const written = rows.slice(from, rows.findLastIndex((row) => row.text !== "") + 1);
  return written.slice(
    0,
    Math.max(
      1,
      written.findLastIndex((row) => row.text === ""),
    ),
  );
}

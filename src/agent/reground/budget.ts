export interface Section {
  title: string;
  lines: readonly string[];
}

/** Claude Code cuts a Read at 25,000 tokens. This allows for text as dense as 2.4 bytes a token. */
export const WHOLE_READ = 60_000;

/** Room for the pack's own lines, outside the card and the sections. */
export const FRAME = 1000;

/** Each section as text, together within `budget` bytes. Only headings and the counts of cut lines can exceed it. */
export function fitSections(sections: readonly Section[], budget: number): string[] {
  const fitted = sections.map((section) => ({ section, wants: cost(cut(section, budget)), text: "" }));
  const smallestFirst = fitted.toSorted((a, b) => a.wants - b.wants);
  let left = budget;
  for (const [index, each] of smallestFirst.entries()) {
    each.text = cut(each.section, left / (fitted.length - index));
    left -= cost(each.text);
  }
  // A cut at a line end leaves part of a share over.
  for (const each of fitted) {
    left += cost(each.text);
    each.text = cut(each.section, left);
    left -= cost(each.text);
  }
  return fitted.map(({ text }) => text);
}

function cut({ title, lines }: Section, room: number): string {
  const heading = `## ${title}`;
  const more = (kept: number) => `… ${lines.length - kept} more lines`;
  let used = cost(heading);
  let kept = 0;
  for (const [index, line] of lines.entries()) {
    used += Buffer.byteLength(line) + 1;
    if (used > room) return [heading, ...lines.slice(0, kept), more(kept)].join("\n");
    if (used + Buffer.byteLength(more(index + 1)) + 1 <= room) kept = index + 1;
  }
  return [heading, ...lines].join("\n");
}

/** With the blank line that follows it. */
function cost(text: string): number {
  return Buffer.byteLength(text) + 2;
}

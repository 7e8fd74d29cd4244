type Fits = (text: string) => boolean;

/**
 * Cuts a message until it `fits`, keeping its start and its "Next:" line. The text is cut before it is escaped, so
 * `fits` measures the escaped form, and no escape is ever broken.
 */
export function fit(text: string, fits: Fits): string {
  if (fits(text)) return text;
  const next = [...text.matchAll(/\nNext: .*/g)].at(-1);
  // Room for it twice leaves half of the message to the start.
  const end = next ? cut(next[0], (line) => fits(line + line)) : "";
  return cut(text.slice(0, next?.index), (start) => fits(start + end), "…") + end;
}

/** The longest start that fits, ending between two characters as a reader sees them. */
function cut(text: string, fits: Fits, wholeSuffix = ""): string {
  if (fits(text + wholeSuffix)) return text + wholeSuffix;
  const characters = new Intl.Segmenter().segment(text);
  const upTo = (index: number) => `${text.slice(0, characters.containing(index)?.index)}…`;
  let [low, high] = [0, text.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(upTo(middle))) low = middle;
    else high = middle - 1;
  }
  return upTo(low);
}

/** Divides a text into at most `most` parts that each fit, between lines where it can. Only the last may be cut. */
export function split(text: string, fits: Fits, most: number): string[] {
  if (most === 1 || fits(text)) return [cut(text, fits)];
  const longest = cut(text, fits).slice(0, -1);
  const lineEnd = longest.lastIndexOf("\n");
  const [end, next] = lineEnd > longest.length / 2 ? [lineEnd, lineEnd + 1] : [longest.length, longest.length];
  return [text.slice(0, end), ...split(text.slice(next), fits, most - 1)];
}

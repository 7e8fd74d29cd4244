/** A stretch of time, with its end left out. */
export interface Span {
  from: number;
  to: number;
}

export function lengthOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { from, to }) => sum + to - from, 0);
}

/** The parts of the spans that lie inside `limits`. */
export function clip<T extends Span>(spans: readonly T[], limits: Span): T[] {
  return spans
    .filter(({ from, to }) => Math.max(from, limits.from) < Math.min(to, limits.to))
    .map((span) => ({ ...span, from: Math.max(span.from, limits.from), to: Math.min(span.to, limits.to) }));
}

/** The parts of a span that no hole covers, in order. */
export function without<T extends Span>(span: T, holes: readonly Span[]): T[] {
  const parts: T[] = [];
  let from = span.from;
  for (const hole of [...clip(holes, span).sort(byStart), { from: span.to, to: span.to }]) {
    if (hole.from > from) parts.push({ ...span, from, to: hole.from });
    from = Math.max(from, hole.to);
  }
  return parts;
}

export function byStart(a: Span, b: Span): number {
  return a.from - b.from;
}

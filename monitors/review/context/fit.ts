const MARK_ROOM = 40;

/** At most `limit` characters: the start and the end of the text, and how much is missing. Redact it first. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  if (limit <= MARK_ROOM) return "…".slice(0, limit);
  const half = Math.ceil((limit - MARK_ROOM) / 2);
  const clipped = `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`;
  // The copy repairs a character that was cut in two, and frees the long text, which a slice would keep alive.
  return Buffer.from(clipped).toString();
}

/** The highest cap on the length of each text that keeps their sum within `room`, so that only the largest are cut. */
export function fairShare(texts: readonly string[], room: number): number {
  const sizes = texts.map((text) => text.length).sort((a, b) => a - b);
  let left = room;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return Math.max(0, share);
    left -= size;
  }
  return room;
}

import * as fs from "node:fs";

const BLOCK = 256 << 10;
const MAX_LINE = 32 << 20;

/**
 * The lines of a growing file from `offset` on, in bounded memory. A last line with no newline is still being written,
 * and is left out. One over 32 MiB comes empty. Each line's bytes are overwritten by later ones.
 */
export function* linesFrom(path: string, offset: number): Generator<{ start: number; end: number; bytes: Buffer }> {
  const fd = fs.openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(BLOCK);
    let start = offset;
    for (let at = offset; ; ) {
      const block = buffer.subarray(0, fs.readSync(fd, buffer, 0, BLOCK, at));
      if (block.length === 0) return;
      for (let cut = block.indexOf(10); cut >= 0; cut = block.indexOf(10, cut + 1)) {
        const bytes = start >= at ? block.subarray(start - at, cut) : readSpan(fd, start, at + cut - start);
        yield { start, end: at + cut + 1, bytes };
        start = at + cut + 1;
      }
      at += block.length;
    }
  } finally {
    fs.closeSync(fd);
  }
}

function readSpan(fd: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length > MAX_LINE ? 0 : length);
  return bytes.subarray(0, fs.readSync(fd, bytes, 0, bytes.length, start));
}

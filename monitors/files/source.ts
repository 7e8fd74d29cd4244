import * as fs from "node:fs";
import { gunzipSync } from "node:zlib";
import { ifPresent } from "../../src/monitor-api.ts";

/** An open file. It stays readable whatever becomes of its name. */
export interface Source {
  inode: string;
  /** Compressed, and so never added to. */
  packed: boolean;
  size(): number;
  /** When it was last written to, renamed or deleted. */
  touched(): number;
  read(start: number, length: number): Buffer;
  close(): void;
}

const MAX_UNPACKED = 256 << 20;

export const statOf = (path: fs.PathLike): fs.BigIntStats | undefined =>
  ifPresent(() => fs.statSync(path, { bigint: true }));

export function openSource(path: string, packed: boolean): Source | undefined {
  // Opening a FIFO that has just taken the name would otherwise hang.
  const fd = ifPresent(() => fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
  if (fd === undefined) return undefined;
  let unpacked: Buffer | undefined;
  const content = () => (unpacked ??= unpack(fd));
  return {
    inode: String(fs.fstatSync(fd, { bigint: true }).ino),
    packed,
    size: () => (packed ? content().length : fs.fstatSync(fd).size),
    touched: () => fs.fstatSync(fd).ctimeMs,
    read(start, length) {
      if (packed) return content().subarray(start, start + length);
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, fs.readSync(fd, bytes, 0, length, start));
    },
    close: () => fs.closeSync(fd),
  };
}

/** Where the whole lines that two files have in common end, comparing from `start`. Infinity if `b` holds all of `a`. */
export function endOfCommonLines(a: Source, b: Source, start: number): number {
  let commonEnd = start;
  for (let at = start; ; at += 1 << 16) {
    const [left, right] = [a.read(at, 1 << 16), b.read(at, 1 << 16)];
    if (left.length === 0) return Infinity;
    const differs = left.equals(right) ? -1 : left.findIndex((byte, index) => byte !== right[index]);
    const newline = (differs < 0 ? left : left.subarray(0, differs)).lastIndexOf("\n");
    if (newline >= 0) commonEnd = at + newline + 1;
    if (differs >= 0) return commonEnd;
  }
}

/** An archive that is still being written reads as empty. */
function unpack(fd: number): Buffer {
  try {
    return gunzipSync(fs.readFileSync(fd), { maxOutputLength: MAX_UNPACKED });
  } catch {
    return Buffer.alloc(0);
  }
}

import * as fs from "node:fs";
import { dirname } from "node:path";
import { decode } from "../decode.ts";
import { codeOf, withPath } from "../fault.ts";
import { linesOf } from "../text.ts";
import { removeDeadTemporaryFiles, temporaryFileIn } from "./temporary.ts";

/** The result of `read`, or undefined when the path is not there. Any other error is thrown. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function readText(path: string): string | undefined {
  return fs.existsSync(path) ? ifPresent(() => decode(withFile(path, "r", (fd) => fs.readFileSync(fd)))) : undefined;
}

export function statIfPresent(path: string): fs.Stats | undefined {
  return ifPresent(() => fs.statSync(path));
}

/** Up to `length` bytes from the start of a file. A missing one has none. */
export function readStart(path: string, length: number): Buffer {
  const start = Buffer.alloc(length);
  return start.subarray(0, ifPresent(() => withFile(path, "r", (fd) => fs.readSync(fd, start))) ?? 0);
}

export function listFolder(path: string): string[] {
  return ifPresent(() => fs.readdirSync(path)) ?? [];
}

export function removeFile(path: string): void {
  ifPresent(() => fs.unlinkSync(path));
}

/** Replaces a whole file. After a crash or a power cut it holds either the old content or the new. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): void {
  const temporary = temporaryFileIn(dirname(path));
  makeFolder(dirname(path));
  removeDeadTemporaryFiles(dirname(path));
  try {
    withFile(temporary, "w", (fd) => {
      if (mode !== undefined) fs.fchmodSync(fd, mode);
      fs.writeFileSync(fd, content);
      fs.fsyncSync(fd);
    });
    fs.renameSync(temporary, path);
  } catch (error) {
    if (fs.existsSync(temporary)) removeFile(temporary);
    throw error;
  }
  syncFolder(dirname(path));
}

/** Appends lines durably. They start on a line of their own even when the file ends in a torn one. */
export function appendLines(path: string, lines: readonly string[]): void {
  if (lines.length === 0) return;
  makeFolder(dirname(path));
  withFile(path, "a+", (fd) => {
    const { size } = fs.fstatSync(fd);
    const last = Buffer.from("\n");
    if (size > 0) fs.readSync(fd, last, 0, 1, size - 1);
    fs.writeFileSync(fd, `${last.includes("\n") ? "" : "\n"}${lines.join("\n")}\n`);
    fs.fsyncSync(fd);
    if (size === 0) syncFolder(dirname(path));
  });
}

/** A file's lines from last to first, trimmed and without blanks. It reads only as far back as the caller goes. */
export function* linesBackwards(path: string, limit = Infinity): Generator<string> {
  for (const block of blocksBackwards(path)) {
    const lines = linesOf(block).reverse().slice(0, limit);
    yield* lines;
    limit -= lines.length;
    if (limit === 0) return;
  }
}

/** A file in blocks of whole lines, from last to first. */
export function* blocksBackwards(path: string): Generator<string> {
  const fd = ifPresent(() => fs.openSync(path, "r"));
  if (fd === undefined) return;
  try {
    let buffer = Buffer.alloc(8192);
    for (let end = fs.fstatSync(fd).size; end > 0; ) {
      const start = Math.max(0, end - buffer.length);
      const block = buffer.subarray(0, fs.readSync(fd, buffer, 0, end - start, start));
      const cut = start === 0 ? 0 : block.indexOf(10);
      if (cut >= 0) {
        yield decode(block.subarray(cut));
        end = start + cut;
      } else if (block.length < end - start) {
        // The file was cut short meanwhile.
        end = start + block.length;
      }
      if (end > buffer.length && (cut < 0 || buffer.length < 1 << 18)) buffer = Buffer.alloc(buffer.length * 4);
    }
  } catch (error) {
    throw withPath(error, path);
  } finally {
    fs.closeSync(fd);
  }
}

export function withFile<T>(path: string, flags: string, use: (fd: number) => T): T {
  const fd = fs.openSync(path, flags);
  try {
    return use(fd);
  } catch (error) {
    throw withPath(error, path);
  } finally {
    fs.closeSync(fd);
  }
}

/** A synced file is lost all the same if the entries that lead to it are not. */
function makeFolder(path: string): void {
  const first = fs.mkdirSync(path, { recursive: true });
  for (let made = path; first !== undefined && made.length >= first.length; made = dirname(made)) {
    syncFolder(dirname(made));
    if (made === dirname(made)) break;
  }
}

function syncFolder(path: string): void {
  withFile(path, "r", fs.fsyncSync);
}

import { writeSync } from "node:fs";
import { codeOf } from "../system/fault.ts";

/** Returns only once the text is written, so that a caller may record that it was. */
export function print(text: string, fd: 1 | 2 = 1): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

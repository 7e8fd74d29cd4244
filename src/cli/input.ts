import { readSync } from "node:fs";
import { isatty } from "node:tty";
import { decode } from "../system/decode.ts";
import { codeOf, Fault } from "../system/fault.ts";

/** All of stdin, refusing more than `limit` bytes. A terminal counts as empty, so that nothing hangs on it unasked. */
export async function readInput(limit: number): Promise<string> {
  if (isatty(0)) return "";
  const chunks: Buffer[] = [];
  for (let size = 0; size <= limit; ) {
    const chunk = Buffer.allocUnsafe(64 << 10);
    try {
      const length = readSync(0, chunk);
      if (length === 0) return decode(Buffer.concat(chunks));
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      size += length;
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
  }
  throw new Fault("unusable", `The input is over the limit of ${limit / 2 ** 20} MiB. Send less at once.`);
}

import { decode } from "../decode.ts";

/**
 * Stdin, for a command that may be given none: a pipe that stays open is read until it has been silent for `patience`.
 * A terminal, an unreadable stream and more than `limit` bytes all count as empty.
 */
export async function readOfferedInput(limit: number, patience: number): Promise<string> {
  const { stdin } = process;
  if (stdin.isTTY) return "";
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise<void>((done) => {
    // After a stall a timer runs before the pipe is polled, so the pipe gets one more turn.
    const silence = setTimeout(() => {
      const before = size;
      setImmediate(() => size === before && done());
    }, patience).unref();
    stdin.on("end", done).on("error", done);
    stdin.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) return done();
      chunks.push(chunk);
      silence.refresh();
    });
  });
  stdin.destroy();
  return size > limit ? "" : decode(Buffer.concat(chunks));
}

import { printable } from "../../src/system/text.ts";
import type { Log } from "./contracts.ts";

export function narrator(slug: string): Log {
  return (text) => {
    if (process.env.CONTROL_LOOP_SILENT === "1") return;
    for (const line of printable(text).trimEnd().split("\n")) process.stderr.write(`[${slug}] ${line}\n`);
  };
}

import { existsSync } from "node:fs";
import { readStart } from "../system/files/files.ts";
import type { Ending } from "../system/process/child.ts";
import { linesOf, oneLine } from "../system/text.ts";
import { duration } from "../system/time.ts";

/** The one place that words why a script failed. */
export function explainFailure(path: string, ending: Ending, stderr: string): string {
  const said = oneLine(linesOf(stderr)[0] ?? "");
  switch (ending.kind) {
    case "exit":
      return (ending.code >= 126 && startFault(path)) || said || `exit ${ending.code}`;
    case "signal":
      return `killed by ${ending.signal}${said && `: ${said}`}`;
    case "aborted":
      return "was stopped";
    case "timeout":
      return `timed out after ${duration(ending.limit)}${said && `: ${said}`}`;
    case "flood":
      return `printed more than the limit of ${ending.limit / 2 ** 20} MiB`;
    case "unstartable":
      return startFault(path) ?? `cannot be started (${ending.code})`;
  }
}

/** A script's first line, where it can be read. */
export function firstLine(path: string): string {
  return readStart(path, 256).toString().split("\n")[0] ?? "";
}

/** What is wrong with the way a script was saved. The kernel reports these as a missing file. */
export function startFault(path: string): string | undefined {
  const line = firstLine(path);
  if (line.startsWith("\uFEFF#!")) return "it starts with a byte-order mark; save it as UTF-8 without one";
  if (line.startsWith("#!") && line.endsWith("\r")) return "it has Windows line ends (CRLF); save it with LF";
  const interpreter = /^#!\s*(\/\S+)/.exec(line)?.[1];
  return interpreter && !existsSync(interpreter) ? `its interpreter ${oneLine(interpreter)} is missing` : undefined;
}

import { createHash } from "node:crypto";
import { lstatSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { listFolder, readText, removeFile } from "../../system/files/files.ts";
import { rewrite } from "./file.ts";

/** A whole file that we put among the user's. It carries its own checksum, so an edit shows in any clone and version. */
export interface SealedFile {
  path: string;
  body: string;
  /** The last line: a comment, in the file's language, that holds the checksum. */
  seal(sum: string): string;
}

/** `stale` is ours and unedited, but from another version or for another launcher. A stranger's file is `edited`. */
export type SealState = "current" | "stale" | "edited" | "missing";

export function sealState(file: SealedFile): SealState {
  // git may check a committed file out with other line ends.
  const text = readText(file.path)?.replaceAll("\r\n", "\n");
  if (text === undefined) return "missing";
  if (text === sealed(file)) return "current";
  const body = text.slice(0, text.lastIndexOf("\n", text.length - 2) + 1);
  return text === sealed({ ...file, body }) ? "stale" : "edited";
}

export function writeSealed(file: SealedFile, state: SealState): void {
  if (state === "missing" || state === "stale") rewrite(file.path, sealed(file));
}

export function removeSealed(path: string, state: SealState): void {
  if (state === "missing" || state === "edited") return;
  removeFile(path);
  const folder = dirname(path);
  if (lstatSync(folder).isDirectory() && listFolder(folder).length === 0) rmdirSync(folder);
}

function sealed(file: SealedFile): string {
  return `${file.body}${file.seal(createHash("sha256").update(file.body).digest("hex").slice(0, 16))}\n`;
}

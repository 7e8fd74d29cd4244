import { join } from "node:path";
import { outputLimit } from "../../clients/session.ts";
import { messageOf } from "../../system/fault.ts";
import { replaceFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";

/** `text`, if it is within `share` of what the agent's client shows. Else its start, and where to read the whole. */
export function within(repo: Repo, name: string, text: string, share: number): string {
  const { room, sizeOf } = outputLimit();
  if (sizeOf(text) <= room * share) return text;
  let pointer: string;
  try {
    pointer = `Too long to print. Read all of it in ${setAside(repo, name, text)}`;
  } catch (error) {
    pointer = `Too long to print, and the rest could not be saved: ${messageOf(error)}`;
  }
  const left = Math.max(0, room * share - sizeOf(`…\n${pointer}`));
  let start = text.slice(0, left);
  while (sizeOf(start) > left) start = start.slice(0, start.length * 0.9);
  return `${start.replace(/\p{Cs}$/u, "")}…\n${pointer}`;
}

/** Writes text to a file for the agent to read, and gives its path. The next output of that name replaces it. */
export function setAside(repo: Repo, name: string, text: string): string {
  const path = join(repo.stateDir, "digest", `${name}.txt`);
  replaceFile(path, `${text}\n`);
  return path;
}

import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { withState } from "../../state/store/state-file.ts";
import { decode } from "../../system/decode.ts";
import { appendLines, listFolder, readText, replaceFile, statIfPresent, withFile } from "../../system/files/files.ts";
import { removeDeadTemporaryFiles } from "../../system/files/temporary.ts";
import type { Repo } from "../../system/git/repo.ts";
import { linesOf } from "../../system/text.ts";
import { LEDGER, OUR_FILES } from "../files.ts";
import { liveRoot } from "./live.ts";
import { gitOutput } from "./refs.ts";

/** Makes the live copy what a commit holds. Seen keys and outages that only the live copy has are kept. */
export async function unpackCommit(repo: Repo, commit: string): Promise<void> {
  const files = filesOf(repo, commit);
  const archive = join(liveRoot(repo), LEDGER.archive);
  for (const name of listFolder(archive)) rmSync(join(archive, name), { recursive: true });
  for (const { path, blob } of files) await put(repo, path, readBlob(repo, blob));
}

/** Adds the seen keys and outages that only a commit has. */
export async function mergeFromCommit(repo: Repo, commit: string): Promise<void> {
  const files = filesOf(repo, commit).filter(({ path }) => MERGED.includes(path));
  for (const { path, blob } of files) await put(repo, path, readBlob(repo, blob));
}

/** Starts the live copy from the `logs/` in the working tree, if there is one. */
export async function copyFromTree(repo: Repo): Promise<void> {
  const logs = join(repo.root, LEDGER.folder);
  const filter = (source: string) => !MERGED.some((path) => source === join(repo.root, path));
  if (existsSync(logs))
    cpSync(logs, join(liveRoot(repo), LEDGER.folder), {
      recursive: true,
      dereference: true,
      preserveTimestamps: true,
      filter,
    });
  await mergeFromTree(repo);
}

/** Adds the seen keys and outages that only the working tree has. */
export async function mergeFromTree(repo: Repo): Promise<void> {
  const present = MERGED.filter((path) => existsSync(join(repo.root, path)));
  for (const path of present) await put(repo, path, readFileSync(join(repo.root, path)));
}

/** Copies part of the live copy to the working tree. A script's own file stays if the tree's was changed later. */
export function copyToTree(repo: Repo, path: string = LEDGER.folder): void {
  const [source, target] = [join(liveRoot(repo), path), join(repo.root, path)];
  const stats = statIfPresent(source);
  if (stats?.isFile()) {
    const isOurs = OUR_FILES.some((own) => path.startsWith(own));
    if (isOurs || stats.mtimeMs > (statIfPresent(target)?.mtimeMs ?? 0)) replaceFile(target, readFileSync(source));
  } else {
    removeDeadTemporaryFiles(source);
    for (const name of listFolder(source)) copyToTree(repo, `${path}/${name}`);
  }
}

const MERGED: string[] = [LEDGER.seen, LEDGER.outages];

async function put(repo: Repo, path: string, content: Buffer): Promise<void> {
  const target = join(liveRoot(repo), path);
  if (!MERGED.includes(path)) return replaceFile(target, content);
  // A hook or the watchdog may be recording an outage.
  await withState(repo, () => {
    const known = new Set(linesOf(readText(target) ?? ""));
    appendLines(
      target,
      linesOf(decode(content)).filter((line) => !known.has(line)),
    );
  });
}

/** It throws for a commit with anything outside `logs/`, since that is somebody's work and no record. */
function filesOf(repo: Repo, commit: string): { path: string; blob: string }[] {
  const entries = gitOutput(repo, ["ls-tree", "-r", "-z", commit]).split("\0").slice(0, -1);
  return entries.map((entry) => {
    const [, blob, path] = /^\d+ blob (\w+)\t(logs\/.+)$/s.exec(entry) ?? [];
    if (blob && path && !path.split("/").includes("..")) return { path, blob };
    throw new Error("it holds more than logs/, so it is a working branch; give state.branch a name of its own");
  });
}

/** Through a file, because a script may keep something in `logs/` that is not text. */
function readBlob(repo: Repo, blob: string): Buffer {
  const scratch = join(liveRoot(repo), "blob");
  mkdirSync(dirname(scratch), { recursive: true });
  withFile(scratch, "w", (fd) => gitOutput(repo, ["cat-file", "blob", blob], { stdio: ["ignore", fd, "pipe"] }));
  const content = readFileSync(scratch);
  rmSync(scratch);
  return content;
}

import { realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { CLIENT_NAMES, CLIENTS, count, git, readText } from "../../../src/monitor-api.ts";
import { isSecretFile, type Redact } from "../redact.ts";
import { clip, fairShare } from "./fit.ts";

const MAX_FILES = 200;
const MAX_FILE = 1 << 20;
const SHOWN_COMMITS = 3;
// A repository's own settings may name programs to run for a diff. With renames, a secret file's lines could show.
const PLAIN = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--relative", "--submodule=short"];

/** The instruction files of every client, once each when one is a link to the other or a copy of it. */
export function instructionsOf(root: string): string {
  const names = CLIENT_NAMES.toReversed().flatMap((client) => CLIENTS[client].instructionFiles);
  const texts = names.map((name) => projectFile(root, name));
  return [...new Set(texts)].filter(Boolean).join("\n\n");
}

export function recentCommits(root: string): string {
  return git(root, ["log", "-10", "--no-show-signature", "--format=%h %cI %s", "--", "."]).stdout;
}

/** What is not committed, new files included. */
export function uncommitted(root: string, redact: Redact, room: number): string {
  const others = git(root, ["ls-files", "-z", "--others", "--exclude-standard"]);
  if (!others.ok) return `Not known: ${others.error}`;
  const added = others.stdout.split("\0").filter(Boolean);
  const shown = added
    .slice(0, MAX_FILES)
    .map((name) => `new file ${name}\n${projectFile(root, name) ?? "[not shown]"}\n`);
  const more = added.length > MAX_FILES ? [`[${count(added.length - MAX_FILES, "more new file")}]\n`] : [];
  const base = git(root, ["rev-parse", "-q", "--verify", "HEAD"]).ok ? "HEAD" : emptyTree(root);
  return fitFiles([...patches(root, [base]), ...shown, ...more], redact, room);
}

/** An agent that commits as it goes leaves nothing uncommitted to judge. */
export function lastCommitted(root: string, redact: Redact, room: number): string {
  const commits = git(root, ["rev-list", "--first-parent", `-${SHOWN_COMMITS + 1}`, "HEAD", "--"]);
  if (!commits.ok) return "";
  const base = commits.stdout.split("\n")[SHOWN_COMMITS] || emptyTree(root);
  return fitFiles(patches(root, [base, "HEAD"]), redact, room);
}

/** One patch for each changed file that is not a secret one. */
function patches(root: string, range: readonly string[]): string[] {
  const listing = git(root, ["diff", ...PLAIN, "--name-only", "-z", ...range, "--"]);
  if (!listing.ok) return [`Not known: ${listing.error}\n`];
  const names = listing.stdout.split("\0").filter(Boolean);
  const shown = names.filter((name) => !isSecretFile(name)).slice(0, MAX_FILES);
  const left = names.filter((name) => !shown.includes(name));
  const notice = left.length > 0 ? [`Changed, and not shown: ${left.join(", ")}\n`] : [];
  if (shown.length === 0) return notice;
  // A name also selects a folder that the file has replaced, with any secret files that were in it.
  const hidden = left.filter(isSecretFile).slice(0, MAX_FILES);
  const paths = [...shown.map((name) => `:(literal)${name}`), ...hidden.map((name) => `:(literal,exclude)${name}`)];
  const diff = git(root, ["-c", "core.quotePath=false", "diff", ...PLAIN, ...range, "--", ...paths]);
  return [...notice, ...(diff.ok ? diff.stdout.split(/^(?=diff --git )/m) : [`Not known: ${diff.error}\n`])];
}

/** A huge file, such as a lockfile, does not crowd out the others. */
function fitFiles(parts: readonly string[], redact: Redact, room: number): string {
  const texts = parts.map(redact);
  const share = fairShare(texts, room);
  return texts.map((text) => clip(text, share)).join("");
}

function emptyTree(root: string): string {
  return git(root, ["hash-object", "-t", "tree", "/dev/null"]).stdout.trim();
}

/** A text file of the project's own: no secret one, and no link that leads to one or out of the project. */
function projectFile(root: string, name: string): string | undefined {
  try {
    const path = realpathSync(join(root, name));
    const inside = relative(realpathSync(root), path);
    const stats = statSync(path);
    if (inside.startsWith("../") || [name, inside].some(isSecretFile)) return undefined;
    const text = stats.isFile() && stats.size <= MAX_FILE ? readText(path) : undefined;
    return text?.includes("\0") ? undefined : text;
  } catch {
    // One file that is missing, locked or a loop of links must not cost the review.
    return undefined;
  }
}

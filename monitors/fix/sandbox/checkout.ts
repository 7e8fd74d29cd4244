import type { Change, Workspace } from "../contracts.ts";
import { AUTHOR, type Mirror } from "./mirror.ts";
import type { Shell } from "./shell.ts";

const CLONE = `git clone --quiet --branch "$2" -- "$1" .
git remote remove origin
git config user.name "$3"
git config user.email "$4"
git rev-parse 'HEAD^{tree}'`;

/** With an index of our own, it does not matter what an agent has staged or committed. */
const SNAPSHOT = `export GIT_INDEX_FILE=$PWD/.git/control-loop-index
git read-tree --reset "$1"
git -c core.safecrlf=false add --all
git write-tree`;

const DIFF = 'git diff-tree -r -z --no-renames "$1" "$2" | base64';
const ORIGINAL = '! git cat-file -e "$1" 2>/dev/null || git cat-file blob "$1"';
const PACK = "git pack-objects --quiet --stdout | base64";
const ENTRY = /:\d+ (\d+) \w+ (\w+) (\w)\0([^\0]+)\0/g;
const SUBMODULE = "160000";

/** Clones in the sandbox. Work comes back as a list of files and a pack of their contents: data, and no repository. */
export async function checkOut(
  shell: Shell,
  mirror: Mirror,
  { bundle, branch: base }: { bundle: string; branch: string },
): Promise<Pick<Workspace, "settle" | "changes" | "original" | "publish">> {
  let start = (await shell.must("clone in the sandbox", CLONE, [bundle, base, AUTHOR.name, AUTHOR.email])).trim();
  const snapshot = async () => (await shell.must("read the changes", SNAPSHOT, [start])).trim();

  async function entriesUpTo(tree: string) {
    // Latin-1 keeps every byte of a name that is not UTF-8.
    const diff = Buffer.from(await shell.must("read the changes", DIFF, [start, tree]), "base64").toString("latin1");
    return [...diff.matchAll(ENTRY)].map(([, mode, id, status, name = ""]) => ({ mode, id, status, name }));
  }

  return {
    async settle() {
      start = await snapshot();
    },
    async changes() {
      const entries = await entriesUpTo(await snapshot());
      return entries.map(({ name, status }) => ({
        path: Buffer.from(name, "latin1").toString(),
        kind: kindOf(status),
      }));
    },
    original: (path) => shell.must(`read the earlier ${path}`, ORIGINAL, [`${start}:${path}`]),
    async publish({ branch, message }) {
      const tree = await snapshot();
      const changed = await entriesUpTo(tree);
      if (changed.length === 0) throw new Error(`Cannot push to ${branch}: nothing has changed.`);
      const files = changed.filter(({ status, mode }) => kindOf(status) !== "deleted" && mode !== SUBMODULE);
      const pack = await shell.must("read the changes", PACK, [], files.map(({ id }) => `${id}\n`).join(""));
      const entries = Buffer.from(changed.map(({ mode, id, name }) => `${mode} ${id}\t${name}\0`).join(""), "latin1");
      const commit = await mirror.push({ branch, message, entries, pack: Buffer.from(pack, "base64") });
      start = tree;
      return commit;
    },
  };
}

function kindOf(status: string | undefined): Change["kind"] {
  if (status === "A") return "added";
  return status === "D" ? "deleted" : "modified";
}

import { join } from "node:path";
import { gitArguments, gitEnvironment, linesOf, MINUTE, oneLine, runChild } from "../../../src/monitor-api.ts";
import type { Remote } from "../contracts.ts";

export const AUTHOR = { name: "control-loop", email: "control-loop@noreply.invalid" };

/** The host's own bare copy of a branch. Only here does git hold the forge's token, and no agent can write here. */
export interface Mirror {
  /** A file to clone the branch from. */
  bundle: string;
  /** `entries` are for `git update-index -z --index-info`, and `pack` holds the files that they name. */
  push(commit: { branch: string; message: string; entries: Buffer; pack: Buffer }): Promise<string>;
}

export async function openMirror(folder: string, remote: Remote, base: string): Promise<Mirror> {
  const repository = join(folder, "mirror.git");
  const bundle = join(folder, "branch.bundle");
  const env = { ...gitEnvironment(), GIT_DIR: repository, ...loginFor(remote) };

  async function git(purpose: string, args: string[], input: string | Buffer = ""): Promise<string> {
    const options = { cwd: process.cwd(), env, input, timeout: 30 * MINUTE };
    const { ok, ending, stdout, stderr } = await runChild("git", gitArguments(".", args), options);
    if (ok) return stdout.trim();
    const said = linesOf(stderr).filter((line) => !line.startsWith("hint:"));
    throw new Error(`Cannot ${purpose}: ${oneLine(said.join(" "), 600) || `git gave no cause (${ending.kind})`}`);
  }

  const cloning = `clone the branch ${base}`;
  const ref = `refs/heads/${base}`;
  await git(cloning, ["init", "--quiet", "--bare", "--template=", `--initial-branch=${base}`]);
  await git(cloning, ["fetch", "--quiet", "--no-tags", "--no-auto-gc", "--", remote.url, `${ref}:${ref}`]);
  await git(cloning, ["bundle", "create", "--quiet", bundle, ref]);

  return {
    bundle,
    async push({ branch, message, entries, pack }) {
      await git("commit", ["unpack-objects", "-q", "--strict"], pack);
      await git("commit", ["read-tree", ref]);
      await git("commit", ["update-index", "-z", "--index-info"], entries);
      const tree = await git("commit", ["write-tree"]);
      const named = await git("commit", ["config", "user.email"]).catch(() => "");
      const author = named ? [] : ["-c", `user.name=${AUTHOR.name}`, "-c", `user.email=${AUTHOR.email}`];
      const commit = await git("commit", [...author, "commit-tree", "-p", ref, tree], `${message.trimEnd()}\n`);
      await git(`push to ${branch}`, ["push", "--quiet", "--", remote.url, `${commit}:refs/heads/${branch}`]);
      await git("commit", ["update-ref", ref, commit]);
      return commit;
    },
  };
}

/** In variables, since every user can read a process's arguments. The empty values drop what the user has configured. */
function loginFor({ url, auth }: Remote): Record<string, string> {
  if (!auth) return {};
  const header = `Authorization: Basic ${Buffer.from(`${auth.username}:${auth.password}`).toString("base64")}`;
  const settings = [
    ["credential.helper", ""],
    [`http.${url}.extraHeader`, ""],
    [`http.${url}.extraHeader`, header],
  ];
  const taken = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key = "", value = ""], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${taken + index}`, key],
    [`GIT_CONFIG_VALUE_${taken + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(taken + settings.length) };
}

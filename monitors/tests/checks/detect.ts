import { join, relative } from "node:path";
import type { Check } from "./check.ts";
import { entriesOf, type Folder, lookAt } from "./folder.ts";
import { isOutputFolder } from "./ignored.ts";
import { RUNNERS, type Runner } from "./runners.ts";
import { ownSteps } from "./test-script.ts";
import { membersOf } from "./workspace.ts";

export type Found = Omit<Check, "root" | "cache" | "inherits"> & { inherits?: boolean };

const DEPTH = 2;
const LANGUAGES = [...new Set(RUNNERS.map(({ language }) => language))];

/** The checks that a project's files call for. */
export function detectChecks(root: string): Found[] {
  /** `covered` holds the languages that a folder above already runs. */
  function detect(path: string, covered: readonly string[], depth: number): Found[] {
    const folder = lookAt(path);
    const members = membersOf(folder);
    const found = LANGUAGES.filter((language) => !covered.includes(language)).flatMap((language) =>
      checksOf(language, folder, (members[language] ?? []).map(lookAt), root),
    );
    const languages = [...covered, ...found.flatMap(({ language }) => language ?? [])];
    const children = (depth > 0 ? entriesOf(path) : [])
      .filter((entry) => entry.isDirectory() && holdsProjects(entry.name))
      .map(({ name }) => join(path, name));
    return [...found, ...children.sort().flatMap((child) => detect(child, languages, depth - 1))];
  }
  return detect(root, [], DEPTH);
}

/** Each member of a workspace is a check of its own, so that a failure in one hides nothing in another. */
function checksOf(language: string, folder: Folder, members: Folder[], root: string): Found[] {
  const runnerOf = (place: Folder) => RUNNERS.find((runner) => runner.language === language && runner.fits(place));
  const checkOf = ({ fits: _fits, walks: _walks, argv, ...command }: Runner, place: Folder): Found => ({
    ...command,
    name: place.path === root ? language : `${language} ${relative(root, place.path)}`,
    folder: place.path,
    argv: Array.isArray(argv) ? argv : argv(place),
  });
  const tested = members.flatMap((member) => {
    const runner = runnerOf(member);
    // Test files alone do not say that they are for `node --test`: the root's runner may be theirs.
    return runner && (member.testScript || runner.format !== "node") ? { runner, member } : [];
  });
  const top = tested.length > 0 ? asWorkspaceRoot(folder) : folder;
  const own = runnerOf(top);
  const apart = tested.filter(({ runner }) => !(runner === own && own.walks && top.isWholeScript));
  return [
    ...(own ? [checkOf(own, top)] : []),
    ...apart.map(({ runner, member }) => ({ ...checkOf(runner, member), isMember: true })),
  ];
}

/** A root holds the tools of its members, so only what its own script names says that it has tests too. */
function asWorkspaceRoot(folder: Folder): Folder {
  const testScript = ownSteps(folder.testScript);
  const isWholeScript = testScript === folder.testScript;
  return {
    ...folder,
    testScript,
    isWholeScript,
    uses: (name) => testScript.split(/\s+/).includes(name),
    has: (name, inside) => isWholeScript && folder.has(name, inside),
  };
}

function holdsProjects(name: string): boolean {
  return !name.startsWith(".") && !isOutputFolder(name) && name !== "testdata" && name !== "fixtures";
}

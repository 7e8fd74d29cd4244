// Nothing says who wrote a file. One that changes during every run is taken to be written by the tests.
import type { Stored } from "../board/store.ts";
import type { Survey } from "./survey.ts";

type Strikes = Stored["strikes"];

export interface Change {
  /** The path, or one name for all files that come or go, since tests often give theirs random names. */
  key: string;
  /** Code, or a file in git. An agent may well edit the same one during several runs. */
  authored: boolean;
}

const STRIKES = { authored: 8, other: 2 };
const CODE = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|swift|zig|c|cc|cpp|h|java|kt|rb|lua|sh)$/;

export function changesBetween(before: Survey, after: Survey): Change[] {
  if (before.fingerprint === after.fingerprint) return [];
  return [...new Set([...before.stamps.keys(), ...after.stamps.keys()])].flatMap((path) => {
    const [was, is] = [before.stamps.get(path), after.stamps.get(path)];
    if (was === is) return [];
    const authored = CODE.test(path) || before.tracked.has(path);
    return { key: was && is ? `./${path}` : authored ? "code" : "data", authored };
  });
}

/** Whether all that changed during a run was written by the tests, so that its result is valid. */
export function onlyOwnWrites(before: Survey, after: Survey, strikes: Strikes): boolean {
  const isOwn = ({ key, authored }: Change) => (strikes[key] ?? 0) >= STRIKES[authored ? "authored" : "other"];
  return before.planned === after.planned && changesBetween(before, after).every(isOwn);
}

/** A run that was cut short may not have got as far as its writes, so it clears nothing. */
export function withStrikes(strikes: Strikes, changes: readonly Change[], finished: boolean): Strikes {
  const struck = changes.map(({ key }) => [key, (strikes[key] ?? 0) + 1] as const);
  return { ...(finished ? {} : strikes), ...Object.fromEntries(struck) };
}

import type { Stored } from "./store.ts";

/** Whether `wanted` is the check's name or its language, in any case. */
export function isCalled({ name, language }: { name: string; language?: string }, wanted: string): boolean {
  return [name, language].some((each) => each?.toLowerCase() === wanted.toLowerCase());
}

/** The checks of that name or language. Failing that, those that have the text in their name, command or folder. */
export function selectChecks({ checks, traits = {} }: Stored, wanted: string): string[] {
  const called = checks.filter((name) => isCalled({ ...traits[name], name }, wanted));
  const mentions = (name: string) =>
    [name, traits[name]?.command, traits[name]?.folder].some((text) =>
      text?.toLowerCase().includes(wanted.toLowerCase()),
    );
  return called.length > 0 ? called : checks.filter(mentions);
}

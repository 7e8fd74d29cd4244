import { distance } from "fastest-levenshtein";

/** ` Did you mean …?` for the candidate that a typing slip would explain, or nothing. */
export function suggestion(typed: string, candidates: readonly string[]): string {
  const [best] = candidates
    .filter((candidate) => typed.length <= 2 * candidate.length + 2)
    .map((candidate) => ({ candidate, edits: distance(typed.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= Math.max(2, candidate.length / 3) || candidate.startsWith(typed))
    .sort((a, b) => a.edits - b.edits);
  return best ? ` Did you mean "${best.candidate}"?` : "";
}

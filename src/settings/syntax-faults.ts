import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

export function syntaxFaults(text: string): string[] {
  if (!text.trim()) return ["line 1, column 1: the file is empty"];
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return ["the file is not valid JSON"];
  // Errors after the first are mostly its echoes.
  const lines = text.slice(0, first.offset).split("\n");
  const code = printParseErrorCode(first.error);
  const cause = code.replace(/\B[A-Z]/g, " $&").toLowerCase();
  const slip = likelySlip(text.slice(0, first.offset), text.slice(first.offset));
  const advice = slip ? `; ${slip}` : "";
  return [`line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: not valid JSON (${cause})${advice}`];
}

function likelySlip(before: string, after: string): string | undefined {
  if (/^\/[/*]|^#/.test(after)) return 'write a comment as a "//" key';
  if (/^[}\]]/.test(after) && before.trimEnd().endsWith(",")) return "remove the comma before it";
  if (/^['‘’“”„]/.test(after)) return 'use straight double quotes (")';
  if (/^(<{7}|={7}|>{7})/.test(after)) return "finish the merge that left this marker";
  return /^[\p{Zs}\p{Cf}]/u.test(after) ? "remove the invisible character there" : undefined;
}

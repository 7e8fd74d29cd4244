import { HOOK_COMMANDS } from "./entries.ts";

const TOKEN = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^)]*\)|[<>]&|[^\s;&|'"\\])+|[;&|\n]+/gs;
const LAUNCHER = /(^|\/)opsbot-core(\.\w+)?$/;
/** Words that may stand before the program in a call. */
const LEAD_IN = /^(\w+=.*|exec|if|then|until|do|npx|-.*|(.*\/)?(env|sh|bash|node|python3?))$/s;
/** Commands that only guard a call. */
const GUARD = /^(\[|test|cd|exit|true|:|done|fi)$/;

/**
 * Whether a hook's command line runs one of our hook commands and does nothing else, whichever version wrote it and
 * wherever its launcher was. A line that also does work of its own is the user's.
 */
export function isOurs(command: string): boolean {
  const calls = callsIn(command).filter(([program]) => program !== undefined && !GUARD.test(program));
  return calls.length > 0 && calls.every(runsHookCommand);
}

function runsHookCommand([program = "", ...args]: string[]): boolean {
  const words = `${args.slice(args[0] === "-C" ? 2 : 0).join(" ")} `;
  return LAUNCHER.test(program) && HOOK_COMMANDS.some((known) => words.startsWith(`${known} `));
}

/** Each simple command's words, from its program on and without quotes. */
function callsIn(command: string): string[][] {
  const calls: string[][] = [[]];
  for (const token of command.match(TOKEN) ?? []) {
    const word = token.replace(/['"]/g, "");
    if (/^[;&|\n]/.test(token)) calls.push([]);
    else if (calls.at(-1)?.length || !LEAD_IN.test(word)) calls.at(-1)?.push(word);
  }
  return calls;
}

import { type Command, type Flag, GLOBAL_FLAGS, namesOf } from "../command.ts";
import { shellQuote } from "../system/shell-quote.ts";

/** The command table as a completion script, which starts no process when it completes. */
export function completionScript(shell: "bash" | "zsh", commands: readonly Command[]): string {
  const offer = offerFunction(
    commands.flatMap((row) => (row.internal ? [] : namesOf(row).map((name) => ({ ...row, name })))),
  );
  return shell === "bash" ? `${offer}\n${BASH}` : `#compdef opsbot-core\n${offer}\n${ZSH}`;
}

const BASH = `_opsbot_core() {
  local current=\${COMP_WORDS[COMP_CWORD]} paths='' each
  local -a offer=()
  [[ $current != = ]] || current=
  _opsbot_core_offer "$current" "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=()
  for each in "\${offer[@]}"; do
    if [[ $each == "$current"* ]]; then COMPREPLY+=("\${each%%:*}"); fi
  done
  case $paths in
    DIR) compopt -o dirnames ;;
    FILE) compopt -o default ;;
  esac
}
complete -F _opsbot_core opsbot-core`;

const ZSH = `_opsbot_core() {
  local paths=''
  local -a offer=() before=("\${(@)words[2,CURRENT-1]}")
  if compset -P 1 '--*='; then before+=("\${IPREFIX%=}"); fi
  _opsbot_core_offer "$PREFIX" "\${before[@]}"
  case $paths in
    DIR) _files -/ ;;
    FILE) _files ;;
    *) _describe opsbot-core offer ;;
  esac
}
compdef _opsbot_core opsbot-core
# Loaded from $fpath, this file is itself the first completion.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _opsbot_core "$@"; fi`;

/** Shell that suits both. Given the current word and those before it, it sets `offer` to `word:help`s, or `paths`. */
function offerFunction(commands: readonly Command[]): string {
  // The longer name first, so that `a b` is not taken for `a` with an argument.
  const rows = commands.toSorted((a, b) => b.name.length - a.name.length);
  const scopes = [
    ...rows.map(({ name, flags }) => ({ pattern: `'${name} '*`, flags: Object.entries(flags ?? {}) })),
    { pattern: "*", flags: Object.entries<Flag>(GLOBAL_FLAGS) },
  ].filter(({ flags }) => flags.length > 0);
  const valued = scopes.flatMap(({ pattern, flags }) =>
    flags
      .filter(([, flag]) => flag.value)
      .map(([name, flag]) => ({
        pattern: spellings(name, flag)
          .map((word) => `${pattern}:${word}`)
          .join(" | "),
        action: valueAction(flag.choices?.join("|") ?? flag.value),
      })),
  );
  const flagArms = scopes.map(({ pattern, flags }) => ({
    pattern,
    action: offering(
      Object.entries<Flag>({ ...Object.fromEntries(flags), ...GLOBAL_FLAGS }).map(([name, { help }]) => [
        `--${name}`,
        help,
      ]),
    ),
  }));
  return `_opsbot_core_offer() {
  local current=$1 typed='' flag='' word
  shift
  for word in "$@"; do
    case $flag:$word in
      *:= | :) ;;
      ?*:*) flag= ;;
      :-*) case $typed:$word in ${valued.map(({ pattern }) => pattern).join(" | ")}) flag=$word ;; esac ;;
      *) [[ $typed$word == help ]] || typed="$typed$word " ;;
    esac
  done
  if [[ -n $flag ]]; then
${caseOf("$typed:$flag", valued)}
  elif [[ $current == -* ]]; then
${caseOf("$typed", flagArms)}
  else
${caseOf("$typed", wordArms(commands))}
  fi
}`;
}

interface Arm {
  pattern: string;
  action: string;
}

/** First words, second words, and each command's first argument. */
function wordArms(commands: readonly Command[]): Arm[] {
  const firsts = [...new Set(commands.map(({ name }) => name.replace(/ .*/, "")))];
  const family = (first: string) =>
    commands.flatMap(({ name, summary }) =>
      name.startsWith(`${first} `) ? [[name.slice(first.length + 1), summary] as const] : [],
    );
  const summaryOf = (first: string) =>
    commands.find(({ name }) => name === first)?.summary ??
    family(first)
      .map(([second]) => second)
      .join(", ");
  return [
    { pattern: "''", action: offering(firsts.map((first) => [first, summaryOf(first)])) },
    ...firsts.map((first) => ({ pattern: `'${first} '`, action: offering(family(first)) })),
    ...commands.map(({ name, args }) => ({ pattern: `'${name} '`, action: valueAction(args?.[0]) })),
  ];
}

/** For a value as help shows it: `a|b` lists its choices. */
function valueAction(shown = ""): string {
  const value = shown.replace(/[[\].]/g, "");
  if (value === "DIR" || value === "FILE") return `paths=${value}`;
  return value.includes("|") ? offering(value.split("|").map((choice) => [choice])) : "";
}

function offering(entries: readonly (readonly string[])[]): string {
  return entries.length > 0 ? `offer=(${entries.map((entry) => shellQuote(entry.join(":"))).join(" ")})` : "";
}

function spellings(name: string, { short }: Flag): string[] {
  return short ? [`--${name}`, `-${short}`] : [`--${name}`];
}

function caseOf(subject: string, arms: readonly Arm[]): string {
  const lines = arms.filter(({ action }) => action).map(({ pattern, action }) => `      ${pattern}) ${action} ;;`);
  return [`    case ${subject} in`, ...lines, "    esac"].join("\n");
}

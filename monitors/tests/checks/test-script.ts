// What a package's `test` script does, as far as its words tell.
import { shellQuote } from "../../../src/monitor-api.ts";

const RUNS_OTHER_PACKAGES = [
  /\bnpm\b.* (--prefix|-C|-ws?|--ws|--workspaces?)\b/,
  /\bpnpm\b.* (-r|--recursive|-F|--filter|-C|--dir)\b/,
  /\bbun\b.* (-F|--filter|--workspaces)\b/,
  /\byarn\b.* (workspaces?|--cwd)\b/,
  /(^| )(turbo|lerna|nx|wsrun) /,
];
const TESTS_IN_FOLDER = /(\( ?)?\bcd \S+ && (npm|pnpm|yarn)( run)? test( ?\))?( && cd [./]+)?(?=$| && \(? ?cd )/g;
/** A step that only judges the code, so that it is safe to run after another has failed. */
const JUDGES =
  /^(\w+=\S* )*(mocha|ava|tap|tape|tsc|eslint|node (.* )?--test|(npm|pnpm|yarn)( run)? (test|unit|e2e|spec|integration|lint|typecheck)\S*)( |$)/;

/** These make a runner name every test, and go on after a failure. */
const FLAGS: [RegExp, string[]][] = [
  [/(^| )_?mocha( |$)/, ["--no-bail", "--reporter=tap"]],
  [/(^| )ava( |$)/, ["--no-fail-fast", "--tap"]],
];

/** The line that follows each step's output, where the steps are run apart. */
export const STEP_END = /^\[step exited with (\d+): (.*)\]$/m;

/** The script without the steps that build other packages or run their `test` scripts. */
export function ownSteps(script: string): string {
  const isMembers = (step: string) =>
    /[ =](test|build)( |$)/.test(step) && RUNS_OTHER_PACKAGES.some((pattern) => pattern.test(step));
  return stepsOf(script.replace(TESTS_IN_FOLDER, ""))
    .filter((step) => step && !isMembers(step))
    .join(" && ");
}

/** Runs `script`, which is the package's test script or, unless `isWhole`, a part of it. */
export function scriptCommand(script: string, isWhole: boolean): string[] {
  const steps = stepsOf(script);
  if (steps.filter((step) => JUDGES.test(step)).length > 1 && steps.every(isOneCommand)) {
    const lines = ["npm run --if-present pretest || exit", "status=0", ...steps.map(apart), "exit $status"];
    return ["npm", "exec", "--call", lines.join("; ")];
  }
  const flags = flagsFor(steps.at(-1) ?? "");
  if (!isWhole) return ["npm", "exec", "--call", [script, ...flags].join(" ")];
  return ["npm", "test", ...(flags.length > 0 ? ["--", ...flags] : [])];
}

/** A step that does more than judge runs only while all is well, and the script ends if it fails. */
function apart(step: string): string {
  const run = `${[step, ...flagsFor(step)].join(" ")}; code=$?; printf '\\n[step exited with %s: %s]\\n' $code ${shellQuote(step)}`;
  if (JUDGES.test(step)) return `${run}; [ $code = 0 ] || status=$code`;
  return `[ $status = 0 ] || exit $status; ${run}; [ $code = 0 ] || exit $code`;
}

const stepsOf = (script: string) => script.split(" && ");
/** A step with a quote that is not closed was cut at an `&&` inside that quote. */
const isOneCommand = (step: string) => !/[|;&<>#()'"]| -- /.test(step.replace(/'[^']*'|"[^"]*"/g, ""));

function flagsFor(step: string): string[] {
  return (isOneCommand(step) && FLAGS.find(([runner]) => runner.test(step))?.[1]) || [];
}

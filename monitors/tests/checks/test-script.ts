// What a package's `test` script does, as far as its words tell.

const RUNS_OTHER_PACKAGES = [
  /\bnpm\b.* (--prefix|-C|-ws?|--ws|--workspaces?)\b/,
  /\bpnpm\b.* (-r|--recursive|-F|--filter|-C|--dir)\b/,
  /\bbun\b.* (-F|--filter|--workspaces)\b/,
  /\byarn\b.* (workspaces?|--cwd)\b/,
  /(^| )(turbo|lerna|nx|wsrun) /,
];
const TEST_STEP = /^(\w+=\S* )*(mocha|ava|tap|tape|node (.* )?--test|(npm|pnpm|yarn)( run)? test\S*)( |$)/;

/** These make a runner name every test, and go on after a failure. */
const FLAGS: [RegExp, string[]][] = [
  [/(^| )_?mocha( |$)/, ["--no-bail", "--reporter=tap"]],
  [/(^| )ava( |$)/, ["--no-fail-fast", "--tap"]],
];

/** The script without the steps that run other packages. After a `cd`, every step is another folder's. */
export function ownSteps(script: string): string {
  const steps = stepsOf(script);
  const leaves = steps.findIndex((step) => /^\(? *cd /.test(step));
  const own = steps.slice(0, leaves < 0 ? undefined : leaves);
  return own.filter((step) => !RUNS_OTHER_PACKAGES.some((pattern) => pattern.test(step))).join(" && ");
}

/** Runs `script`, which is the package's test script or, unless `isWhole`, a part of it. */
export function scriptCommand(script: string, isWhole: boolean): string[] {
  const steps = stepsOf(script);
  const flags = flagsFor(steps.at(-1) ?? "");
  // Any other step may be one that the next relies on.
  if (steps.length > 1 && steps.every((step) => TEST_STEP.test(step) && isOneCommand(step))) {
    const each = steps.map((step) => `${[step, ...flagsFor(step)].join(" ")} || status=$?`);
    return ["npm", "exec", "--call", `status=0; ${each.join("; ")}; exit $status`];
  }
  if (!isWhole) return ["npm", "exec", "--call", [script, ...flags].join(" ")];
  return ["npm", "test", ...(flags.length > 0 ? ["--", ...flags] : [])];
}

const stepsOf = (script: string) => script.split(" && ");
const isOneCommand = (step: string) => !/[|;&<>#]| -- /.test(step);

function flagsFor(step: string): string[] {
  return (isOneCommand(step) && FLAGS.find(([runner]) => runner.test(step))?.[1]) || [];
}

import { type Case, lineIn, within } from "./reading.ts";

const POINT = /^( *)(not )?ok \d+(?: -)? ?(.*?)(?: # (skip|todo)\b.*| # time=.*)?$/i;
const HEADING = /^( *)# (Subtest: )?(.+)/;
const TALLY = /^(?:tests|suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +[\d.]+$/;

/** The tests in TAP output, as Node, tap, tape, mocha and ava write it. */
export function tapCases(output: string, folder: string): Case[] {
  const cases: Case[] = [];
  const subtests: { indent: number; title: string }[] = [];
  const isTape = /^TAP version 13\n# (?!Subtest: )/m.test(output);
  let group: string[] = [];
  let previousIndent = 0;
  for (const block of output.split(/^(?= *(?:(?:not )?ok \d|# )|\d+\.\.\d+$)/m)) {
    const [first = "", ...details] = block.split("\n");
    const [, spaces = "", isSubtest, heading] = HEADING.exec(first) ?? [];
    if (heading && isSubtest) subtests.push({ indent: spaces.length, title: heading });
    // Tape's points are assertions, under a comment with the name of their test.
    else if (heading && isTape && !TALLY.test(heading)) group = [heading];
    const [isPoint, { length: indent } = "", failed, title = "", directive] = POINT.exec(first) ?? [];
    if (!isPoint) continue;

    const message = details.join("\n");
    const isParent = previousIndent > indent;
    previousIndent = indent;
    while ((subtests.at(-1)?.indent ?? -1) >= indent) subtests.pop();
    // A parent fails for its children, unless Node says that it has a fault of its own.
    if (isParent && !(failed && /^ +failureType: '(?!subtestsFailed)/m.test(message))) continue;
    const path = /^ +location: '(.+):\d+:\d+'$/m.exec(message)?.[1];
    const file = path && within(folder, path);
    // Node reports a file that does not load as a test with the file's name.
    const isBroken = failed && file && within(folder, title) === file;
    cases.push({
      name: isBroken ? file : [...group, ...subtests.map((each) => each.title), title].join(" > "),
      status: directive ? "skipped" : isBroken ? "broken" : failed ? "failed" : "passed",
      message,
      file,
      line: file ? lineIn(message, file) : undefined,
    });
  }
  return cases;
}

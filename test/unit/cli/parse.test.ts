import { expect, test } from "vitest";
import { commandHelp, listHelp } from "../../../src/cli/help.ts";
import { loadRows } from "../../../src/cli/load.ts";
import { parseCommandLine } from "../../../src/cli/parse.ts";
import { TABLE } from "../../../src/cli/table.ts";
import { COMMANDS, GROUPS } from "../../support/commands.ts";

const parse = (line) => parseCommandLine(line.match(/"[^"]*"|'[^']*'|\S+/g), COMMANDS);

test.each(COMMANDS)("$name has help, with an example that parses", (command) => {
  for (const line of [`${command.name} --help`, `-h ${command.name}`, `help ${command.name}`]) {
    expect(parse(line)).toEqual({ kind: "help", command });
  }
  expect(commandHelp(command)).toContain(`Example\n  opsbot-core ${command.example}`);
  expect(parse(command.example)).toMatchObject({ kind: "run", command });
  expect(listHelp(GROUPS, "").includes(command.summary)).toBe(!command.internal);
});

test.each([
  ["cycle begn", 'Did you mean "cycle begin"?'],
  ["chek", 'Did you mean "check"?'],
  ["cycle", "needs a second word: cycle begin, cycle end"],
  ["check --peak", 'Did you mean "--peek"?'],
  ["check --peek=yes", "--peek takes no value"],
  ["check now", 'Unexpected argument "now"'],
  ["cycle end --records", "--records needs a value"],
  ["cycle end --summary --degraded", "--summary needs a value"],
  ["items done", "needs KEY"],
])("%s: %s", (line, error) => {
  expect(() => parse(line)).toThrow(error);
});

test.each(["- handled the deploy", "-h", "--"])("the value %j is text, not a flag", (summary) => {
  expect(parseCommandLine(["cycle", "end", "--summary", summary, "--records", "1"], COMMANDS)).toMatchObject({
    kind: "run",
    flags: { summary, records: "1" },
  });
});

test.each([
  ["--json action -C bot post -h --json", ["post", "-h", "--json"], { json: true, directory: "bot" }],
  ["action -- post -- -h", ["post", "--", "-h"], {}],
])("%s passes on %j", (line, args, flags) => {
  expect(parse(line)).toEqual({ kind: "run", command: expect.objectContaining({ name: "action" }), args, flags });
});

test.each(COMMANDS)("$name is found without loading every command", async (command) => {
  const rows = await loadRows(TABLE, ["-C", "cycle", ...command.name.split(" ")]);
  expect(rows.map(({ name }) => name)).toContain(command.name);
  expect(rows.length).toBeLessThan(COMMANDS.length);
});

test.each([
  ["logs -n 5", "journal"],
  ["hooks list --point wake", "scripts list"],
])("%s still runs, as %s", async (line, name) => {
  const argv = line.split(" ");
  expect(parseCommandLine(argv, await loadRows(TABLE, argv))).toMatchObject({
    kind: "run",
    command: { name },
    args: [],
  });
});

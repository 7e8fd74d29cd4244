import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { openWorkspace } from "../../../../monitors/fix/sandbox/open.ts";
import { sensors } from "../../../../monitors/fix/sensors/index.ts";
import { validSignals } from "../../../../monitors/fix/sensors/validate.ts";
import { makeBot } from "../../../support/bot.ts";
import { useEnvironment } from "../../../support/clocked-bot.ts";

/** A real sandbox with a clone that holds `files`. `host` writes a file outside it, and gives its path. */
async function cloneOf(files = {}) {
  const origin = makeBot();
  // In a shared /tmp, a loop under another test's systemd would take this workspace for an abandoned one, and remove it.
  useEnvironment({ ...origin.env, TMPDIR: origin.scratch });
  for (const [name, content] of Object.entries(files)) origin.write(name, content);
  origin.git("add", "-A");
  origin.git("commit", "-qm", "Files", "--allow-empty");
  const workspace = await openWorkspace({ remote: { url: origin.root }, branch: "main", config: {}, log() {} });
  onTestFinished(() => workspace.destroy());
  const host = (name, content) => {
    origin.write(`../host/${name}`, content);
    return origin.path(`../host/${name}`);
  };
  return { repo: workspace.sandbox, host };
}

const brief = (signals) => signals.map(({ location, message }) => `${location.file}:${location.line} ${message}`);
const SOURCES = {
  "src/it's a.ts": "// console.log(0)\nconsole.log(1,\n  2);\n",
  "src/b.js": "\uFEFFlet a;\r\nconsole.log(a);\r\n",
  "-odd/c.py": "print(1)\n",
};

test("grep gives a signal for each line, and a missing path is an error", async () => {
  const { repo } = await cloneOf(SOURCES);
  const found = await sensors.grep({ pattern: /log\(a/, paths: ["src"], priority: "low" })(repo);
  expect(brief(found)).toEqual(["src/b.js:2 Matches /log\\(a/: console.log(a);"]);
  expect(found[0].priority).toBe("low");
  await expect(sensors.grep({ pattern: "x", paths: ["src", "gone"] })(repo)).rejects.toThrow("gone");
});

test("grep takes plain text too, and searches everything by default", async () => {
  const { repo } = await cloneOf({ "a.js": "log(a[0]);\nlog(a0);\n/a\\d/;\n" });
  const lines = async (pattern) => (await repo.grep(pattern)).map(({ line }) => line);
  expect(await Promise.all(["log(", "a[0]", "a\\d", /a[0]/].map(lines))).toEqual([[1, 2], [1, 2], [2], [2]]);
  expect(await lines("a || b")).toEqual([]);
  expect(await sensors.grep({ pattern: "log(" })(repo)).toHaveLength(2);
});

test("astGrep matches code and not comments, inside the sandbox", async () => {
  const { repo } = await cloneOf(SOURCES);
  const sense = (options) => sensors.astGrep({ pattern: "console.log($$$A)", paths: ["./src"], ...options })(repo);
  expect(brief(await sense({ message: ({ text }) => text }))).toEqual([
    "src/b.js:2 console.log(a)",
    "src/it's a.ts:2 console.log(1,\n  2)",
  ]);
  expect(brief(await sense({ pattern: "print($A)", language: "python", paths: ["-odd"] }))).toEqual([
    "-odd/c.py:1 Matches print($A): print(1)",
  ]);
  expect(await sense({ pattern: "alert($A)" })).toEqual([]);

  await expect(sense({ paths: ["src", "gone"] })).rejects.toThrow("does not exist in the repository: gone");
  await expect(sense({ language: "cobol" })).rejects.toThrow("cobol is not supported");
  await expect(sense({ pattern: "a; b", language: "ts" })).rejects.toThrow("Cannot parse query");
  await expect(sense({ pattern: "a; b" })).rejects.toThrow("could not apply the pattern to any file");
  for (const language of ["ts", undefined]) {
    await expect(sense({ pattern: "console.log(", language })).rejects.toThrow("ERROR node");
  }
});

test.each([[[]], ["src"], [["../up"]], [["/etc"]], [[""]], [null]])("%j is no list of paths", (paths) => {
  expect(() => sensors.grep({ pattern: "x", paths })).toThrow("needs a list of paths");
  expect(() => sensors.astGrep({ pattern: "x", paths })).toThrow("needs a list of paths");
});

// It stands in for react-doctor, for the reports that test/forges/react-doctor.test.ts cannot get from the real one.
const DOCTOR = `#!/bin/sh
  [ "$2 $3 $4" = "--json --no-telemetry --no-supply-chain" ] || exit 9
  sed "s|ROOT|$1|g" "$1/report"; exit "$(cat "$1/code")"`;

test("reactDoctor reads the report of the clone's copy, and a partial one is an error", async () => {
  const { repo } = await cloneOf({ "web/app.jsx": "" });
  const sense = async (report, code, options = {}) => {
    await repo.writeFile("web/report", JSON.stringify({ schemaVersion: 3, ok: true, ...report }));
    await repo.writeFile("web/code", String(code));
    return sensors.reactDoctor({ path: "web", ...options })(repo);
  };
  await expect(sense({}, 0)).rejects.toThrow('Run "npm install react-doctor"');
  await repo.exec("mkdir -p node_modules/.bin; cd node_modules/.bin; cat >react-doctor; chmod +x *", { input: DOCTOR });

  const diagnostics = [
    { filePath: "app.jsx", line: 3, rule: "key", message: "No key", category: "Bugs", severity: "error" },
    {
      filePath: "ROOT/old.jsx",
      line: 0,
      rule: "unused",
      message: "Unused",
      category: "Dead Code",
      severity: "warning",
    },
  ];
  const projects = [{ directory: "ROOT", complete: true, skippedChecks: [], diagnostics }];
  const found = await sense({ projects }, 1);
  expect(brief(found)).toEqual(["web/app.jsx:3 key: No key", "web/old.jsx:undefined unused: Unused"]);
  expect(found.map(({ priority }) => priority)).toEqual(["high", "medium"]);
  expect(await sense({ projects }, 1, { categories: ["bugs"] })).toEqual([found[0]]);

  const partial = { diagnostics: [], complete: false, skippedChecks: ["lint"] };
  await expect(sense({ projects: [partial] }, 0)).rejects.toThrow('skipped: ["lint"]');
  await expect(sense({ projects: [] }, 0)).rejects.toThrow("no React project");
  await expect(sense({ ok: false, projects, error: "out of memory" }, 1)).rejects.toThrow("out of memory");
});

test("reactDoctor runs the host's copy, with its dependencies", async () => {
  const { repo, host } = await cloneOf();
  const report = { ok: true, projects: [{ diagnostics: [{ filePath: "a.jsx", line: 1, message: "No key" }] }] };
  host("node_modules/report/index.json", JSON.stringify(report));
  host("node_modules/react-doctor/package.json", '{"bin": {"react-doctor": "./main.js"}}');
  host("node_modules/react-doctor/main.js", 'console.log(JSON.stringify(require("report")))');
  const argv = vi.spyOn(process, "argv", "get").mockReturnValue(["node", host("loop.mjs", "")]);
  onTestFinished(() => argv.mockRestore());
  expect(brief(await sensors.reactDoctor({ path: "." })(repo))).toEqual(["a.jsx:1 No key"]);
});

test("a script runs at the clone's root with its packages, and may log and leave timers", async () => {
  const { repo, host } = await cloneOf({ "note.txt": "hello", "node_modules/word/index.js": 'exports.word = "!";' });
  const esm = `import { readFileSync } from "node:fs"; import { word } from "word";
    export default async () => {
      process.stdout.write("[] no line end"); console.error("{"); setInterval(() => console.log("[]"), 1);
      return [{ location: { file: "./note.txt", line: 1 }, message: readFileSync("note.txt", "utf8") + word }];
    };`;
  expect(brief(await sensors.script(pathToFileURL(host("it's a.js", esm)))(repo))).toEqual(["note.txt:1 hello!"]);
  expect(await sensors.script(host("b.cjs", "module.exports = () => [];"))(repo)).toEqual([]);
});

test("a script that gives no list is never clean", async () => {
  const { repo, host } = await cloneOf();
  const sense = (source) => sensors.script(host("sensor.mjs", source))(repo);
  await expect(sense('export default () => { throw new Error("no database"); }')).rejects.toThrow("no database");
  await expect(sense("export const other = 1;")).rejects.toThrow("default export is not a function");
  await expect(sense("export default () => {}")).rejects.toThrow("must return a list");
  await expect(sense("export default () => process.exit(0)")).rejects.toThrow("ended before");
  await expect(sensors.script(`${host("a", "")}.gone`)(repo)).rejects.toThrow("does not exist");
});

test.each([
  [undefined, "gave undefined"],
  [[null], "signal 1 is invalid: it must be an object"],
  [[{ message: "a" }, { message: " " }], "signal 2 is invalid: message cannot be empty"],
  [[{ message: "a", priority: "urgent" }], "priority must be"],
  [[{ message: "a", location: { file: "/tmp/clone/a" } }], "location.file must be a path from"],
  [[{ message: "a", location: { file: "a", line: "3" } }], "location.line must be a whole number"],
])("a sensor cannot return %j", (given, message) => {
  expect(() => validSignals(given)).toThrow(message);
});

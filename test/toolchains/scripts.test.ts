// Each runner stands behind a script that hides it, so that only its output tells what failed.
import { expect, test } from "vitest";
import { realProject } from "./support/project.js";

const throwing =
  (header, call = "test") =>
  (passes) =>
    `${header}
${call}("old", (t) => { throw new Error("why old"); });
${call}("mine", ${header.includes("ava") ? "(t) => { t.pass();" : "() => {"} if (!${passes}) throw new Error("why mine"); });
${call}("fine", ${header.includes("ava") ? "(t) => { t.pass();" : "() => {"} });
`.replace("(t) => { throw", "() => { throw");
const inSuite = (header, call) => (passes) => `${header}\ndescribe("sums", () => {${throwing("", call)(passes)}});`;
const NODE = 'const { describe, test } = require("node:test");';

/** The script, the file, its text, and what stands before a test's title in its name. */
const RUNNERS = {
  "node's TAP": ["node --test --test-reporter=tap", "a.test.js", inSuite(NODE), "sums > "],
  "node's spec": ["node --test --test-reporter=spec", "a.test.js", throwing(NODE), ""],
  vitest: ["vitest run", "a.test.mjs", inSuite('import { describe, test } from "vitest";'), "a.test.mjs > sums > "],
  jest: ["jest", "a.test.js", inSuite(""), "a.test.js > sums > "],
  mocha: ["mocha", "test/a.js", inSuite("", "it"), "sums > "],
  bun: ["bun test", "a.test.js", inSuite(""), "sums > "],
  deno: ["deno test", "a_test.js", throwing("", "Deno.test"), ""],
  tape: [
    "tape a.js",
    "a.js",
    (passes) =>
      `require("tape")("sums", (t) => { t.ok(0, "old"); t.equal(${passes} || "why mine", true, "mine"); t.ok(1); t.end(); });`,
    "sums > ",
  ],
  pytest: [
    "PYTHONDONTWRITEBYTECODE=1 pytest -p no:cacheprovider",
    "spec/test_a.py",
    (passes) =>
      `def test_old(): assert 0\ndef test_mine(): assert ${Number(passes)}, "why mine"\ndef test_fine(): pass\n`,
    "spec/test_a.py::test_",
  ],
  go: [
    "go test ./...",
    "a_test.go",
    (passes) =>
      `package p\nimport "testing"\nfunc Test_old(t *testing.T) { t.Fail() }\nfunc Test_mine(t *testing.T) { if !${passes} { t.Fatal("why mine") } }\n`,
    "Test_",
  ],
  cargo: [
    "cargo test --target-dir node_modules/target",
    "src/lib.rs",
    (passes) =>
      `#[test]\nfn old() { panic!(); }\n#[test]\nfn mine() { assert!(${passes}, "why mine"); }\n#[test]\nfn fine() {}\n`,
    "",
  ],
} as const;
const MANIFESTS = {
  go: { "go.mod": "module example.com/p\n" },
  cargo: { "Cargo.toml": '[package]\nname = "p"\nversion = "0.1.0"\nedition = "2021"\n' },
};

async function expectNamed({ write, judged }, file, text, prefix) {
  const backlog = [`js: ${prefix}old`];
  expect(await judged()).toMatchObject({ code: 0, backlog });
  write({ [file]: text(false) });
  const { report, ...rest } = await judged();
  expect(rest).toMatchObject({ code: 1, regressions: [`js: ${prefix}mine`], backlog });
  expect(report).toContain("why mine");
  expect(report.match(/^✗ .*/gm)).toEqual([expect.stringContaining("mine")]);
}

test.concurrent.for(Object.entries(RUNNERS))(
  "%s has its failures named behind npm test",
  { timeout: 240_000 },
  async ([name, [command, file, text, prefix]], { onTestFinished }) => {
    const off = { enabled: false };
    const files = {
      "package.json": { scripts: { test: "sh run.sh" } },
      ".overwatch.json": { checks: { go: off, rust: off, "python spec": off } },
      "run.sh": command,
      [file]: text(true),
      ...MANIFESTS[name],
    };
    await expectNamed(await realProject(files, onTestFinished), file, text, prefix);
  },
);

test.concurrent.for([
  ["mocha --bail", "test/a.js", inSuite("", "it"), "sums "],
  ["mocha --bail --grep old && mocha --grep old --invert", "test/a.js", inSuite("", "it"), "sums "],
  ["ava --serial --fail-fast", "test/a.js", throwing('const test = require("ava");'), ""],
] as const)("%s goes on after an old failure", { timeout: 240_000 }, async ([script, file, text, prefix], context) => {
  const files = { "package.json": { scripts: { test: script } }, [file]: text(true) };
  await expectNamed(await realProject(files, context.onTestFinished), file, text, prefix);
});

test("each step answers for its own exit, and one that does more than judge is not run after a failure", async (context) => {
  const scripts = { test: "npm run unit && npm run e2e && touch published", unit: "mocha", e2e: "node e2e.js" };
  const files = { "package.json": { scripts }, "test/a.js": inSuite("", "it")(true), "e2e.js": "" };
  const { write, exec, judged } = await realProject(files, context.onTestFinished);
  expect(await judged()).toMatchObject({ code: 0, backlog: ["js: sums > old"] });
  write({ "e2e.js": 'throw new Error("why mine");' });
  expect(await judged()).toMatchObject({
    regressions: ["js: npm run e2e"],
    report: expect.stringContaining("why mine"),
  });
  expect((await exec("ls")).stdout).not.toContain("published");
});

test("a crash after an old failure is not inherited", async (context) => {
  const tests = (last) => `const test = require("tape");
test("a", (t) => { t.ok(1); t.ok(0, "old"); t.end(); });
test("b", (t) => { ${last}; t.end(); });`;
  const files = { "package.json": { scripts: { test: "tape a.js" } }, "a.js": tests("t.ok(1)") };
  const { write, judged } = await realProject(files, context.onTestFinished);
  expect(await judged()).toMatchObject({ code: 0 });
  write({ "a.js": tests("missing()") });
  expect(await judged()).toMatchObject({ code: 2, status: expect.stringContaining("could not tell") });
});

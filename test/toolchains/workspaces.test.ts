import { expect, test } from "vitest";
import { realProject } from "./support/project.js";

const jsTests = (header, results) =>
  `${header}\n${Object.entries(results)
    .map(([name, passes]) => `test("${name}", () => { if (!${Boolean(passes)}) throw new Error("why ${name}"); });`)
    .join("\n")}\n`;
const VITEST = 'import { test } from "vitest";';
const rustTest = (passes) => `#[test]\nfn works() { assert!(${passes}, "why works"); }\n`;
const crate = (name, passes) => ({
  [`crates/${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`,
  [`crates/${name}/src/lib.rs`]: "",
  [`crates/${name}/tests/api.rs`]: rustTest(passes),
});
const goTest = (passes) =>
  `package p\nimport "testing"\nfunc TestWorks(t *testing.T) { if !${passes} { t.Fatal("why works") } }\n`;
const goModule = (name, passes) => ({
  [`services/deep/${name}/go.mod`]: `module example.com/${name}\n\ngo 1.19\n`,
  [`services/deep/${name}/a_test.go`]: goTest(passes),
});

const WORKSPACES = {
  pnpm: {
    files: {
      "pnpm-workspace.yaml": "packages:\n  - packages/*\n  - '!packages/left-out'\n",
      "package.json": { private: true, scripts: { test: "pnpm -r test" }, devDependencies: { vitest: "*" } },
      "packages/a/package.json": { name: "a", type: "module", scripts: { test: "vitest run --bail=1" } },
      "packages/a/vitest.config.js": "export default { test: { bail: 1 } };",
      "packages/a/a.test.js": jsTests(VITEST, { old: false, works: true }),
      "packages/b/package.json": { name: "b", scripts: { test: "jest" }, jest: { bail: 1 } },
      "packages/b/b.test.js": jsTests("", { works: false }),
      "packages/left-out/package.json": { name: "c", scripts: { test: "false" } },
    },
    backlog: ["js packages/a: a.test.js > old", "js packages/b: b.test.js > works"],
    edit: (passes) => ({ "packages/a/a.test.js": jsTests(VITEST, { old: false, works: passes }) }),
    regression: "js packages/a: a.test.js > works",
  },
  cargo: {
    files: {
      "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n',
      ...crate("a", false),
      ...crate("b", true),
    },
    backlog: ["rust: crates/a/tests/api.rs > works"],
    edit: (passes) => crate("b", passes),
    regression: "rust: crates/b/tests/api.rs > works",
  },
  go: {
    files: {
      "go.work": "go 1.19\n\nuse (\n\t./services/deep/a // old\n)\nuse ./services/deep/b\n",
      ...goModule("a", false),
      ...goModule("b", true),
    },
    backlog: ["go services/deep/a: TestWorks"],
    edit: (passes) => goModule("b", passes),
    regression: "go services/deep/b: TestWorks",
  },
};

test.concurrent.for(Object.entries(WORKSPACES))(
  "a %s workspace with old failures has its regression named, and none once it is undone",
  { timeout: 240_000 },
  async ([, { files, backlog, edit, regression }], { onTestFinished }) => {
    const { write, judged } = await realProject(files, onTestFinished);
    expect(await judged()).toMatchObject({ code: 0, regressions: [], backlog });
    write(edit(false));
    const report = expect.stringContaining("why works");
    expect(await judged()).toMatchObject({ code: 1, regressions: [regression], backlog, report });
    write(edit(true));
    expect(await judged()).toMatchObject({ code: 0, regressions: [], backlog });
  },
);

test("pnpm itself has the same members", async ({ onTestFinished }) => {
  const { exec } = await realProject(WORKSPACES.pnpm.files, onTestFinished);
  const { stdout } = await exec("pnpm", "-r", "ls", "--depth=-1", "--json");
  expect(JSON.parse(stdout).flatMap(({ name }) => name ?? [])).toEqual(["a", "b"]);
});

test("a test that pytest inherits has its node id, and -x hides nothing", async ({ onTestFinished }) => {
  const own = (passes) => `from base import Base\nclass TestB(Base): pass\ndef test_last(): assert ${passes}\n`;
  const base = "class Base:\n    def test_x(self): assert 0\n";
  const files = { "pytest.ini": "[pytest]\naddopts = -x\n", "tests/base.py": base, "tests/test_b.py": own(1) };
  const { write, judged } = await realProject(files, onTestFinished);
  expect(await judged()).toMatchObject({ backlog: ["python: tests/test_b.py::TestB::test_x"] });
  write({ "tests/test_b.py": own(0) });
  expect(await judged()).toMatchObject({ regressions: ["python: tests/test_b.py::test_last"] });
});

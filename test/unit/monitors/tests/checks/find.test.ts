import { expect, test } from "vitest";
import { projectOf } from "./project.ts";

const names = (files: Record<string, string | object>) =>
  projectOf(files)
    .checks()
    .map(({ name }) => name);

test.for([
  [{ devDependencies: { jest: "1", vitest: "1" } }, "vitest"],
  [{ jest: {}, scripts: { test: "make" } }, "jest"],
  [{ scripts: { test: "bun test" } }, "bun"],
  [{ scripts: { test: "node --import tsx --test test/*.ts" } }, "sh"],
  [{ scripts: { test: "tsc && node --test" } }, "npm"],
  [{ scripts: { test: 'echo "Error: no test specified" && exit 1' } }, undefined],
])("%j runs %s", ([manifest, program]) => {
  expect(projectOf({ "package.json": `\uFEFF${JSON.stringify(manifest)}` }).checks()[0]?.argv[0]).toBe(program);
});

test("a language is sought two folders down, and a parent covers its children", () => {
  const found = ["pytest.ini", "billing/go.mod", "libs/fast/Cargo.toml"];
  const passed = ["api/pytest.ini", "billing/x/go.mod", "a/b/c/build.zig", ".x/go.mod", "node_modules/x/go.mod"];
  const files = Object.fromEntries([...found, ...passed].map((file) => [file, ""]));
  expect(names(files)).toEqual(["python", "go billing", "rust libs/fast"]);
});

const member = (test) => ({ scripts: { test } });
const MEMBERS = { "packages/a/package.json": member("vitest"), "packages/b/package.json": member("mocha") };
const [A, B] = ["js packages/a", "js packages/b"];

test.for([
  [{ workspaces: ["packages/*"], devDependencies: { vitest: "1" } }, [A, B]],
  [{ workspaces: { packages: ["packages/a/"] }, ...member("yarn workspaces foreach run test") }, [A]],
  [{ workspaces: ["packages/*"], ...member("turbo run test") }, [A, B]],
  [{ workspaces: ["packages/*"], ...member("vitest run") }, ["js", B]],
  [{ workspaces: ["packages/*"], ...member("mocha&&npm test --workspaces") }, ["js", A, B]],
  [member("npm test --prefix packages/a && npm test --prefix packages/b"), [A, B]],
  [member("cd packages/a && npm test"), [A]],
  [member("cd packages/a && npm test && cd ../b && npm test"), [A, B]],
  [member("cd packages/a && mocha"), ["js"]],
  [{ workspaces: ["packages/*"], ...member("pnpm -r test:unit") }, ["js", A, B]],
  [member("mocha"), ["js"]],
  [{ workspaces: ["apps/*"], ...member("turbo run test") }, ["js"]],
] as const)("the root %j has the checks %j", ([root, checks]) => {
  expect(names({ "package.json": root, ...MEMBERS })).toEqual(checks);
});

test.for([
  [{ baseline: ["make"] }, ["js"]],
  [{ checks: { js: { baseline: ["make"] } } }, ["js"]],
  [{ checks: { js: { enabled: false } } }, []],
  [{ checks: { [A]: { enabled: false } } }, [B]],
] as const)("%j leaves a workspace the checks %j", ([config, checks]) => {
  expect(names({ "package.json": { workspaces: ["packages/*"] }, ...MEMBERS, ".overwatch.json": config })).toEqual(
    checks,
  );
});

test("a member that names no runner is left to the root's", () => {
  const files = { "packages/a/package.json": {}, "packages/a/test/a.test.js": "" };
  expect(names({ "package.json": { workspaces: ["packages/*"], ...member("jest") }, ...files })).toEqual(["js"]);
});

test("a step that the next may rely on still ends the script", () => {
  const [{ argv }] = projectOf({ "package.json": member("npm run build && mocha") }).checks();
  expect(argv).toEqual(["npm", "test", "--", "--no-bail", "--reporter=tap"]);
});

test("an installed checker runs beside the runners, and uv runs a project that it locked", () => {
  const { checks } = projectOf({ "uv.lock": "", ".venv/bin/uv": "", ".venv/bin/zanity": "" });
  expect(checks().map(({ argv }) => argv[0])).toEqual(["uv", "zanity"]);
});

test("the file overrides the first check, and any other by name", () => {
  const checks = { rust: { enabled: false }, zig: { baseline: [] }, types: { baseline: ["tsc"] } };
  const config = { name: "unit", baseline: ["make"], checks };
  const project = projectOf({ "go.mod": "", "Cargo.toml": "", "build.zig": "", ".overwatch.json": config });
  expect(project.checks().map(({ name, argv, inherits }) => [name, argv[0], inherits])).toEqual([
    ["unit", "make", true],
    ["zig", "zig", false],
    ["types", "tsc", true],
  ]);
});

test.for([
  ["{", "JSON"],
  [{ failed: "(" }, "failed: Invalid regular expression"],
  [{ argv: "make" }, "argv: must be a list"],
  [{ gate: { inherted: "block" } }, 'gate.inherted: unknown key. Did you mean "inherited"?'],
  [{ baseline: ["a"], checks: { b: { name: "tests", baseline: ["b"] } } }, 'two checks the name "tests"'],
] as const)("%j is refused with its cause", ([config, cause]) => {
  expect(() => names({ ".overwatch.json": config })).toThrow(cause);
});

const js = (header, equal) => ({
  test: (sum) => `${header}
describe("sums", () => {
  test("adds <&>", () => { ${equal("1 + 1", sum)} });
  test("holds", () => {});
  test.skip("later", () => {});
});
`,
  broken: 'import "./missing.js";\n',
  passed: ["a.test.js > sums > adds <&>", "a.test.js > sums > holds"],
  skipped: ["a.test.js > sums > later"],
  file: "a.test.js",
  line: 3,
  brokenFile: "b.test.js",
});
const expecting = (actual, wanted) => `expect(${actual}).toBe(${wanted});`;
const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });

/**
 * A small project for each runner. `test(2)` passes. `test(3)` fails the first of `passed`, at `line` of `file`.
 * `broken` does not compile or load, and is reported as `brokenName`, or else by the name of its file.
 */
export const PROJECTS = {
  vitest: {
    ...js('import { describe, expect, test } from "vitest";', expecting),
    files: manifest({ type: "module", devDependencies: { vitest: "*" } }),
  },
  jest: {
    ...js("", expecting),
    broken: 'require("./missing.js");\n',
    files: manifest({ devDependencies: { jest: "*" } }),
  },
  node: {
    ...js(
      'import assert from "node:assert"; import { describe, test } from "node:test";',
      (a, b) => `assert.equal(${a}, ${b});`,
    ),
    files: manifest({ type: "module", scripts: { test: "node --test" } }),
  },
  bun: { ...js('import { describe, expect, test } from "bun:test";', expecting), files: { "bunfig.toml": "" } },
  deno: {
    files: { "deno.json": "{}" },
    file: "a_test.ts",
    test: (sum) => `Deno.test("adds", () => {
  if (1 + 1 !== Number(${sum})) throw new Error("not ${sum}");
});
Deno.test("holds", () => {});
Deno.test.ignore("later", () => {});
`,
    line: 2,
    passed: ["a_test.ts > adds", "a_test.ts > holds"],
    skipped: ["a_test.ts > later"],
    brokenFile: "b_test.ts",
    broken: 'export const n: number = "one";\n',
  },
  pytest: {
    files: {},
    file: "tests/test_a.py",
    test: (sum) => `import pytest
class TestSums:
    def test_adds(self):
        assert 1 + 1 == ${sum}
@pytest.mark.parametrize("n", ["a.b"])
def test_holds(n): pass
@pytest.mark.skip
def test_later(): pass
`,
    line: 4,
    passed: ["tests/test_a.py::TestSums::test_adds", "tests/test_a.py::test_holds[a.b]"],
    skipped: ["tests/test_a.py::test_later"],
    brokenFile: "tests/test_b.py",
    broken: "import missing\n",
  },
  go: {
    files: { "go.mod": "module example.com/shop\n\ngo 1.19\n" },
    file: "pay/a_test.go",
    test: (sum) => `package pay
import "testing"
func TestSums(t *testing.T) {
  t.Run("adds", func(t *testing.T) { if 1+1 != ${sum} { t.Fatal("not ${sum}") } })
}
func TestLater(t *testing.T) { t.Skip() }
`,
    line: 4,
    passed: ["pay.TestSums/adds", "pay.TestSums"],
    skipped: ["pay.TestLater"],
    brokenFile: "cart/b.go",
    broken: "package cart\nvar N int = missing\n",
    brokenName: "example.com/shop/cart",
  },
  cargo: {
    files: { "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' },
    file: "src/lib.rs",
    test: (sum) => `#[test]
fn adds() { assert_eq!(1 + 1, ${sum}); }
#[test]
fn holds() {}
#[test]
#[ignore = "not yet"]
fn later() {}
`,
    line: 2,
    passed: ["shop src/lib.rs > adds", "shop src/lib.rs > holds"],
    skipped: ["shop src/lib.rs > later"],
    brokenFile: "tests/b.rs",
    broken: "#[test]\nfn b() { missing(); }\n",
  },
  zig: {
    files: {
      "build.zig": `pub fn build(b: *@import("std").Build) void {
    const module = b.createModule(.{ .root_source_file = b.path("a.zig"), .target = b.graph.host });
    b.step("test", "").dependOn(&b.addRunArtifact(b.addTest(.{ .root_module = module })).step);
}
`,
    },
    file: "a.zig",
    test: (sum) => `test "adds" {
    try @import("std").testing.expectEqual(${sum}, 1 + 1);
}
test "holds" {}
`,
    line: 2,
    passed: ["a.test.adds", "a.test.holds"],
    brokenFile: "a.zig",
    broken: 'test "adds" { missing(); }\n',
  },
};

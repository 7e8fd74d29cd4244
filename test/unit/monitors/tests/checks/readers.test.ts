import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { judgeRun } from "../../../../../monitors/tests/checks/verdict.ts";
import { projectOf } from "./project.ts";

const recorded = (name: string) => readFileSync(new URL(`recorded/${name}.txt`, import.meta.url), "utf8");

function judge(format: string, output: string, { code = 1, folder = "/shop", reports = [] as string[] } = {}) {
  return judgeRun({ format, argv: [], folder, root: folder }, { code, output, reports }, "log");
}
const places = (run) => run.failures.map(({ name, file, line }) => [name, file, line]);

test("go: a subtest, a panic and a package that does not build", () => {
  const { root } = projectOf({ "go.mod": "module example.com/shop\n" });
  const run = judge("go", recorded("go"), { folder: root });
  expect(places(run).sort()).toEqual([
    ["TestRefund", "r_test.go", 3],
    ["example.com/shop/cart", "cart/b.go", 2],
    ["pay.TestSums/adds", "pay/a_test.go", 4],
  ]);
  expect(run.others).toBeUndefined();
  expect(run.report).not.toContain('"Action"');
});

test("cargo: a failure, a missing panic, a crash and a doc test", () => {
  const run = judge("cargo", recorded("cargo"));
  const names = ["shop src/lib.rs > adds", "shop src/lib.rs > panics", "tests/b.rs", "shop docs > src/lib.rs - f"];
  expect(run.failures.map(({ name }) => name)).toEqual(names);
  expect(run.passed).toBe(1);
});

test.for([
  [
    "zig",
    "zig",
    [
      ["a.test.adds", "a.zig", 2],
      ["a.test.dies", "a.zig", 6],
    ],
  ],
  ["bun", "bun", [["b.test.js", "b.test.js", 1]]],
  ["deno", "deno", [["b_test.ts", "b_test.ts", 1]]],
  ["deno", "deno-syntax", [["b_test.ts", "b_test.ts", 1]]],
] as const)("%s: what only the output of %s names", ([format, name, failures]) => {
  expect(places(judge(format, recorded(name)))).toEqual(failures);
});

test("a clean report does not excuse a failing exit", () => {
  const reports = [JSON.stringify({ success: true, testResults: [] })];
  expect(judge("jest", "Unhandled Rejection", { reports })).toMatchObject({ outcome: "red", failed: 1, failures: [] });
});

test("a checker's warning is a failure, even with exit 0", () => {
  const run = judge("lint", "a.ts:3:1: warning: too long\n1 warning\n", { code: 0 });
  expect(places(run)).toEqual([["a.ts: warning: too long", "a.ts", 3]]);
  expect(judge("lint", "0 errors, 0 warnings\n", { code: 0 }).outcome).toBe("green");
});

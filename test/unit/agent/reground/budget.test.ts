import fc from "fast-check";
import { expect, test } from "vitest";
import { fitSections } from "../../../../src/agent/reground/budget.ts";

const section = (title, length) => ({ title, lines: Array(length).fill("é".repeat(20)) });
const size = (texts) => Buffer.byteLength(texts.join("\n\n"));

test("what a short section leaves goes to the long ones, in equal parts", () => {
  const [first, short, last] = fitSections([section("a", 500), section("b", 1), section("c", 500)], 3000);
  expect(short).toBe(`## b\n${"é".repeat(20)}`);
  expect(Math.min(size([first]), size([last]))).toBeGreaterThan(1400);
});

test("sections stay in the budget, are cut at line ends, and count what was cut", () => {
  const lines = fc.array(fc.stringMatching(/^[aé漢 ]{0,200}$/), { maxLength: 60, size: "max" });
  const property = fc.property(
    fc.array(lines, { maxLength: 6 }),
    fc.integer({ min: 200, max: 4000 }),
    (all, budget) => {
      const sections = all.map((each) => ({ title: "t", lines: each }));
      const texts = fitSections(sections, budget);
      expect(size(texts)).toBeLessThanOrEqual(budget);
      for (const [index, text] of texts.entries()) {
        const cut = Number(/\n… (\d+) more lines$/.exec(text)?.[1] ?? 0);
        expect(text.split("\n").slice(1, cut ? -1 : undefined)).toEqual(all[index].slice(0, all[index].length - cut));
      }
    },
  );
  fc.assert(property);
});

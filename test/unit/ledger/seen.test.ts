import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LEDGER, ledgerPath } from "../../../src/ledger/files.ts";
import { unseenKeys } from "../../../src/ledger/seen.ts";
import { linesBackwards } from "../../../src/system/files/files.ts";
import { linesOf } from "../../../src/system/text.ts";
import { scratchFolder } from "../../support/bot.ts";

const word = fc.string({ unit: fc.constantFrom(...Array.from("aaabbbccc é語😀")), minLength: 1, maxLength: 7 });
const key = word.map((text) => text.trim()).filter(Boolean);
const margin = fc.constantFrom("", "", "\r", "\t", "\uFEFF", "\u00a0");
const line = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(margin, key, margin).map((parts) => parts.join("")) },
  { weight: 1, arbitrary: fc.nat(20_000).map((length) => "é".repeat(length)) },
);

test("the search by bytes and blocks agrees with reading every line", () => {
  const repo = { root: scratchFolder(), gitDir: "", stateDir: "", now: Date.now, readOnly: false };
  const path = ledgerPath(repo, LEDGER.seen);
  mkdirSync(dirname(path), { recursive: true });
  fc.assert(
    fc.property(fc.array(line, { size: "medium" }), fc.array(key), fc.nat(9), (lines, others, known) => {
      writeFileSync(path, lines.join("\n"));
      const stored = linesOf(lines.join("\n"));
      const keys = [...others, ...stored.slice(0, known)];
      expect([...linesBackwards(path)].reverse()).toEqual(stored);
      expect(unseenKeys(repo, keys)).toEqual(new Set(keys.filter((each) => !stored.includes(each))));
    }),
    { seed: 1, examples: [[["ab\uFFFDcd"], ["ab\uFFFDcd", "none"], 0]] },
  );
});

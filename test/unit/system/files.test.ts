import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { appendLines, linesBackwards, readText, replaceFile } from "../../../src/system/files/files.ts";
import { scratchFolder } from "../../support/bot.ts";

test("lines come back last first, whole across blocks and multi-byte characters", () => {
  const path = join(scratchFolder(), "log");
  const lines = [1, 8191, 50_000, 3, 4096, 2].map((length, index) => `${index}${"é".repeat(length)}`);
  appendLines(path, lines);
  expect([...linesBackwards(path)]).toEqual(lines.toReversed());
});

test("an append after a torn line starts a new one", () => {
  const path = join(scratchFolder(), "log");
  writeFileSync(path, "torn");
  appendLines(path, ["whole"]);
  expect(readFileSync(path, "utf8")).toBe("torn\nwhole\n");
});

test.each(["utf8", "utf16le"] as const)("a file saved as %s with a byte-order mark reads as text", (encoding) => {
  const folder = scratchFolder();
  replaceFile(join(folder, "file"), Buffer.from("\uFEFFé", encoding));
  expect(readText(join(folder, "file"))).toBe("é");
  expect(readdirSync(folder)).toEqual(["file"]);
});

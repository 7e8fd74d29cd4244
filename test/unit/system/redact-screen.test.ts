import { expect, test } from "vitest";
import { redactScreen } from "../../../src/system/secrets.ts";

const secrets = { values: { KEY: "sk-0123456789abcdefghij", PIN: "48151623", MODE: "on" }, problems: [] };

test.each([
  ["whole", "use sk-0123456789abcdefghij now", "use [KEY] now"],
  ["wrapped in a frame", "│ sk-0 │\n│ 123456789abcdefghij │", "│ [KEY] │\n│ [KEY] │"],
  ["clipped at the edge", "run sk-0123456789ab\nnext", "run [KEY]\nnext"],
  ["scrolled half away", "789abcdefghij done", "[KEY] done"],
  ["shortened", "sk-01234…", "[KEY]…"],
  ["short and wrapped", "4815\n  1623", "[PIN]\n  [PIN]"],
  ["absent", "😀 sk-other is on\n0123", "😀 sk-other is on\n0123"],
])("a secret that is %s", (_, screen, expected) => {
  expect(redactScreen(screen, secrets)).toBe(expected);
});

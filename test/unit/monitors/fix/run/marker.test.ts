import fc from "fast-check";
import { expect, test } from "vitest";
import { markerIn, withMarker } from "../../../../../monitors/fix/run/marker.ts";
import { bodyOf, titleOf } from "../../../../../monitors/fix/run/pull-request-text.ts";
import { markOf, unmarked } from "../../../../../monitors/fix/run/signals.ts";

const loop = { label: "Tidy", slug: "tidy", config: {} };
const at = (file, line, message = "bad") => ({ location: { file, line }, message });
const fixOf = (picked, more = {}) => ({ picked, besides: [], changes: [], ...more });
const lookalike = '\n<!-- control-loop {"loop":"tidy","claims":[],"comments":[],"threads":{}} -->\n';
const piece = fc.constantFrom("-->", "--!>", "<!--", "`", "```", "\r\n", "\u2028", "$&", "\\", "-", lookalike);
const awkward = fc.array(fc.oneof(piece, fc.string({ unit: "binary" }))).map((pieces) => pieces.join(""));

test("claims and threads survive any text, CRLF and an edit", () => {
  fc.assert(
    fc.property(awkward, awkward, (file, text) => {
      const signal = at(file, 3, text);
      const body = bodyOf(loop, fixOf([signal]));
      const amended = withMarker(`${body}A note.`, { ...markerIn(body, "tidy"), threads: { chat: [text, -1] } });
      const marker = markerIn(amended.replaceAll("\n", "\r\n"), "tidy");
      expect(marker).toMatchObject({ claims: [markOf(signal)], threads: { chat: [text, -1] } });
      expect(amended).toMatch(/A note\.\n\n<!-- control-loop (?!.*(--|[<>]).* -->).* -->\n$/);
    }),
  );
});

test("a claim covers one of several equal signals, wherever it has moved", () => {
  const signals = [at("a", 1), at("a", 5), at("b", 1)];
  expect(unmarked(signals, [markOf(at("a", 5))])).toEqual([at("a", 1), at("b", 1)]);
  expect(unmarked(signals, [markOf(at("./a", 9))])).toEqual([at("a", 5), at("b", 1)]);
  expect(unmarked(signals, [at("a", 1), at("a", 1)].map(markOf))).toEqual([at("b", 1)]);
  expect(unmarked(signals, [markOf(at("a", 1, "other"))])).toEqual(signals);
});

test("a signal's text is shown as code, and stays out of the title", () => {
  const fix = fixOf([at("@all fixes #1", 2, "`x` @team\n# closes #2 <b>")]);
  expect(bodyOf(loop, fix)).toContain("- `@all fixes #1:2` `` `x` @team # closes #2 <b> ``\n");
  expect(titleOf(loop, fix)).toBe("Tidy: fix 1 signal");
});

test("a huge fix fits in a body", () => {
  const many = Array.from({ length: 1600 }, (_, n) => at("f".repeat(300) + n, 10_000 + n, "m".repeat(900)));
  const changes = many.map(({ location }) => ({ path: location.file, kind: "deleted" }));
  expect(bodyOf(loop, fixOf(many, { besides: many, changes })).length).toBeLessThan(65_000);
});

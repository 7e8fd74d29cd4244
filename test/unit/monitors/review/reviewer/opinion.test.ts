import { expect, test } from "vitest";
import { readOpinion } from "../../../../../monitors/review/reviewer/opinion.ts";
import { CLEAN, FINDING, FINDINGS } from "../../../../support/reviewer-model.js";

const redact = (text) => text.replaceAll("hunter2", "[hidden]");
const read = (answer, open = []) =>
  readOpinion(typeof answer === "string" ? answer : JSON.stringify(answer), { open, number: 3, redact });
const EARLIER = { ...FINDING, id: "R1-1" };

test("findings get ids in order of severity, and are safe to show", () => {
  const low = { ...FINDING, id: "mine", severity: "Low", place: "a\nb", evidence: "\u001b[31mhunter2" };
  const answer = JSON.stringify({ ...FINDINGS, findings: [low, FINDING] });
  expect(read(`Here it is:\n\`\`\`json\n${answer}\n\`\`\``).opinion.findings).toEqual([
    { ...FINDING, id: "R3-1" },
    { ...FINDING, id: "R3-2", severity: "low", place: "a b", evidence: "[hidden]" },
  ]);
});

test.each([
  ["", "not one JSON object"],
  ["All clean.", "not one JSON object"],
  [JSON.stringify(FINDINGS).slice(0, -20), "not one JSON object"],
  [JSON.stringify(CLEAN) + JSON.stringify(FINDINGS), "not one JSON object"],
  [{ ...CLEAN, verdict: "ok" }, "verdict must be one of clean, findings"],
  [{ ...CLEAN, findings: undefined }, "findings is missing"],
  [{ ...CLEAN, findings: [FINDING] }, "but it lists findings"],
  [{ ...FINDINGS, findings: [] }, "but it lists none"],
  [{ ...FINDINGS, findings: [{ ...FINDING, evidence: " " }] }, "findings.0.evidence is missing, empty"],
])("%j is no opinion", (answer, problem) => {
  expect(read(answer)).toEqual({ problem: expect.stringContaining(problem) });
});

test("only an open finding can be fixed, and a review is clean only when none is left", () => {
  expect(read({ ...CLEAN, fixed: ["R1-1", "R9-9"] }, [EARLIER]).opinion).toEqual({ ...CLEAN, fixed: ["R1-1"] });
  expect(read(CLEAN, [EARLIER]).opinion).toMatchObject({ verdict: "findings", findings: [], fixed: [] });
});

test("a repeated finding keeps its id, and is not fixed", () => {
  const { opinion } = read({ ...FINDINGS, fixed: ["R1-1"] }, [EARLIER]);
  expect(opinion).toMatchObject({ verdict: "findings", findings: [], fixed: [] });
});

import * as z from "zod/mini";
import { oneLine, parseJson, printable } from "../../../src/monitor-api.ts";
import type { Finding, Opinion } from "../review.ts";

const SEVERITIES = ["high", "medium", "low"] as const;
const prose = z.string().check(z.trim(), z.minLength(1), z.maxLength(4000));

const findingSchema = z.object({
  /** Not asked for, but a model that repeats an open finding tends to give its id. */
  id: z.optional(z.unknown()),
  severity: z.pipe(z.string().check(z.toLowerCase()), z.enum(SEVERITIES)),
  place: prose,
  evidence: prose,
  fix: prose,
});

const answerSchema = z.object({
  verdict: z.enum(["clean", "findings"]),
  summary: prose,
  findings: z.array(findingSchema).check(z.maxLength(30)),
  fixed: z._default(z.array(z.string()), []),
});

interface Occasion {
  open: readonly Finding[];
  number: number;
  redact: (text: string) => string;
}

/** Checks a reviewer's answer, and gives its new findings their ids. An unclear answer never counts as clean. */
export function readOpinion(text: string, occasion: Occasion): { opinion: Opinion } | { problem: string } {
  const { open, number, redact } = occasion;
  const json = parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  if (json === undefined) return { problem: "it is not one JSON object" };
  const parsed = answerSchema.safeParse(json);
  if (!parsed.success) return { problem: parsed.error.issues.slice(0, 5).map(problemOf).join("; ") };

  const { verdict, summary, findings, fixed } = parsed.data;
  if (verdict === "clean" && findings.length > 0) return { problem: 'the verdict is "clean", but it lists findings' };
  const repeated = open.filter((earlier) => findings.some((finding) => isSame(finding, earlier)));
  const closed = open.filter((earlier) => fixed.includes(earlier.id) && !repeated.includes(earlier));
  const shown = (words: string) => printable(redact(words));
  const fresh = findings
    .filter((finding) => !open.some((earlier) => isSame(finding, earlier)))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map(({ severity, place, evidence, fix }, index) => ({
      id: `R${number}-${index + 1}`,
      severity,
      place: oneLine(redact(place)),
      evidence: shown(evidence),
      fix: shown(fix),
    }));

  const anyOpen = fresh.length > 0 || closed.length < open.length;
  if (verdict === "findings" && !anyOpen) return { problem: 'the verdict is "findings", but it lists none' };
  const ids = closed.map(({ id }) => id);
  return { opinion: { verdict: anyOpen ? "findings" : "clean", summary: shown(summary), findings: fresh, fixed: ids } };
}

function isSame(finding: z.output<typeof findingSchema>, earlier: Finding): boolean {
  return finding.place === earlier.place && (finding.id === earlier.id || finding.evidence === earlier.evidence);
}

function problemOf(issue: z.core.$ZodIssue): string {
  const key = issue.path.join(".");
  if (issue.code === "invalid_value") return `${key} must be one of ${issue.values.join(", ")}`;
  return issue.code === "too_big" ? `${key} is too long` : `${key} is missing, empty or of the wrong type`;
}

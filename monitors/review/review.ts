import * as z from "zod/mini";
import type { ClientName } from "../../src/monitor-api.ts";

/** The session under review. */
export interface Source {
  client: ClientName;
  session: string;
  transcript: string;
}

export const findingSchema = z.object({
  /** Unique within its session, and kept for as long as the finding is open. */
  id: z.string(),
  severity: z.enum(["high", "medium", "low"]),
  place: z.string(),
  evidence: z.string(),
  fix: z.string(),
});
export type Finding = z.output<typeof findingSchema>;

/** What a reviewer answers. */
export const opinionSchema = z.object({
  /** "clean" only when no finding is open, new or earlier. */
  verdict: z.enum(["clean", "findings"]),
  summary: z.string(),
  /** Only new ones. */
  findings: z.array(findingSchema),
  /** The ids of earlier findings that are now fixed. The others stay open. */
  fixed: z.array(z.string()),
});
export type Opinion = z.output<typeof opinionSchema>;

export interface Usage {
  input: number;
  output: number;
}

/** A way to reach the second model. Each call throws a Fault that names the cause when it fails. */
export interface Backend {
  name: "api" | `${ClientName}_exec`;
  summarise(request: { summary: string; turns: string }): Promise<{ summary: string; usage: Usage }>;
  review(request: {
    /** Already redacted. */
    context: string;
    root: string;
    open: readonly Finding[];
    /** The review's number, from which new findings get their ids. */
    number: number;
    /** For what the reviewer's tools give it. */
    redact: (text: string) => string;
  }): Promise<{ opinion: Opinion; model: string; usage: Usage }>;
}

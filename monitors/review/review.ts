import type { ClientName } from "../../src/monitor-api.ts";

/** The session under review. */
export interface Source {
  client: ClientName;
  session: string;
  transcript: string;
}

export interface Finding {
  /** Unique within its session, and kept for as long as the finding is open. */
  id: string;
  severity: "high" | "medium" | "low";
  place: string;
  evidence: string;
  fix: string;
}

/** What a reviewer answers. */
export interface Opinion {
  /** "clean" only when no finding is open, new or earlier. */
  verdict: "clean" | "findings";
  summary: string;
  /** Only new ones. */
  findings: Finding[];
  /** The ids of earlier findings that are now fixed. The others stay open. */
  fixed: string[];
}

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

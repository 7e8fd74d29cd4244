import type { Usage } from "../review.ts";
import type { Settings } from "../settings.ts";

export interface Question {
  job: "review" | "summary";
  instructions: string;
  prompt: string;
  /** Where a model that can use tools may look. */
  project?: Project;
}

export interface Project {
  root: string;
  redact: (text: string) => string;
}

/** All that differs between the backends. It throws a Fault that names the cause. */
export type Ask = (question: Question) => Promise<{ text: string; model: string; usage: Usage }>;

export const NO_USAGE: Usage = { input: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return { input: a.input + b.input, output: a.output + b.output };
}

/** A gateway with a model of its own may have none of Anthropic's, so that model writes the summaries too, unless one is named. */
export function smallModel({ anthropic }: Settings): string | undefined {
  return anthropic.haikuModel ?? (anthropic.baseURL && anthropic.model);
}

// The agent's own multiple-choice questions, which Claude Code puts through the same hook as a permission.

import * as z from "zod/mini";
import type { ApprovalEnd, Question } from "../../state/approvals.ts";
import { Fault } from "../../system/fault.ts";
import type { HookInput } from "../hooks/input.ts";

const askedSchema = z.array(
  z.object({
    question: z.string(),
    options: z.array(z.object({ label: z.string(), description: z.optional(z.string()) })),
    multiSelect: z.optional(z.boolean()),
  }),
);

export type Asked = z.output<typeof askedSchema>;
type Chosen = NonNullable<ApprovalEnd["chosen"]>;

export function questionsIn({ tool_name, tool_input }: HookInput): Asked | undefined {
  return tool_name === "AskUserQuestion" ? askedSchema.safeParse(tool_input?.questions).data : undefined;
}

/** How an answer is written after the code. */
export function answerForm(questions: readonly Question[]): string {
  return questions.map(({ takesSeveral }) => (takesSeveral ? "N,N" : "N")).join(" ");
}

/** Reads an option's number for each question. A lone question also takes a label, or the operator's own words. */
export function choose(questions: readonly Question[], words: string, code: string): Chosen {
  if (questions.length === 1 && /[^\d,\s]/.test(words)) {
    const place = questions[0]?.options.findIndex((label) => label.toLowerCase() === words.toLowerCase()) ?? -1;
    return [place < 0 ? words : [place]];
  }
  const chosen = words.split(/(?<![,\s])\s+(?![,\s])/).map((part) => part.split(",").map((each) => Number(each) - 1));
  const fits = ({ options, takesSeveral }: Question, places: number[] = []) =>
    (takesSeveral || places.length === 1) && places.every((place) => options[place] !== undefined);
  if (chosen.length === questions.length && questions.every((each, index) => fits(each, chosen[index]))) return chosen;
  throw new Fault("refused", `Choose with "allow ${code} ${answerForm(questions)}", where N is an option's number.`);
}

/** The tool's `answers`: by each question's text, the labels that were chosen. */
export function answersTo(asked: Asked, chosen: Chosen): Record<string, string> {
  return Object.fromEntries(
    asked.map(({ question, options }, index) => {
      const choice = chosen[index] ?? "";
      return [question, typeof choice === "string" ? choice : choice.map((place) => options[place]?.label).join(", ")];
    }),
  );
}

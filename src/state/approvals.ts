import * as z from "zod/mini";
import type { Repo } from "../system/git/repo.ts";
import { processState } from "../system/process/identity.ts";
import { stateFile } from "./store/state-file.ts";

const questionSchema = z.object({ options: z.array(z.string()), takesSeveral: z.boolean() });

const endSchema = z.object({
  /** `withdrawn` is a request that the client no longer makes, as when a person has answered its dialog. */
  how: z.enum(["allow", "deny", "timeout", "withdrawn"]),
  at: z.number(),
  by: z.optional(z.string()),
  /** Why it was denied, for the agent. */
  why: z.optional(z.string()),
  /** For each question, the places of the chosen options, or the operator's own words. */
  chosen: z.optional(z.array(z.union([z.array(z.number()), z.string()]))),
});

const approvalSchema = z.object({
  code: z.string(),
  tool: z.string(),
  /** All that is asked for, with secrets hidden and invisible characters spelled out. Empty once it has ended. */
  request: z.string(),
  /** Set where the agent asks multiple-choice questions, and not for a permission. */
  questions: z.optional(z.array(questionSchema)),
  /** Why chat does not show it as it is, as a clause. It can then only be denied from there. */
  notShown: z.optional(z.string()),
  /** The keys of the items that the open cycle was shown. */
  items: z.array(z.string()),
  at: z.number(),
  expires: z.number(),
  /** The identity of the hook's process, which alone can pass an answer on. */
  hook: z.string(),
  end: z.optional(endSchema),
});

export type Approval = z.output<typeof approvalSchema>;
export type ApprovalEnd = z.output<typeof endSchema>;
export type Question = z.output<typeof questionSchema>;

const schema = z.object({
  /** Oldest first. The latest that have ended are kept, so that a late answer is told what became of its request. */
  requests: z.array(approvalSchema),
  /** When the operator was told of the present run of time-outs. Any answer ends the run. */
  timeoutsToldAt: z.optional(z.number()),
  /** When a person last answered a dialog at the agent's terminal. */
  attended: z.optional(z.number()),
});

export const approvalsFile = stateFile("approvals.json", schema, { requests: [] });

export function isWaiting({ end, expires, hook }: Approval, now: number): boolean {
  return !end && now < expires && processState(hook) !== "gone";
}

/** The requests that can be answered now, oldest first. */
export function waitingApprovals(repo: Repo): Approval[] {
  return approvalsFile.read(repo).requests.filter((request) => isWaiting(request, repo.now()));
}

/** Ends a request, unless it has ended already, and gives the end that stands. Call it inside `withState`. */
export function endApproval(repo: Repo, code: string, end: ApprovalEnd): ApprovalEnd {
  const stored = approvalsFile.read(repo);
  const earlier = stored.requests.find((each) => each.code === code)?.end;
  if (earlier) return earlier;
  const requests = stored.requests.map((each) => (each.code === code ? { ...each, request: "", end } : each));
  const isAnswer = end.how === "allow" || end.how === "deny";
  approvalsFile.write(repo, { ...stored, requests, timeoutsToldAt: isAnswer ? undefined : stored.timeoutsToldAt });
  return end;
}

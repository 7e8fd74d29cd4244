import * as z from "zod/mini";
import type { Bot, Clock } from "../../src/monitor-api.ts";

/** A folder whose checks are run. It need not be a bot, nor in git. */
export interface Project {
  root: string;
  /** Holds the results and the logs, outside the project's own files. */
  stateDir: string;
  now: Clock;
  bot?: Bot;
}

export const failureSchema = z.object({
  /** Tells it from the check's other tests, and is the same in every run. */
  name: z.string(),
  message: z.string(),
  /** Relative to the project's root. */
  file: z.optional(z.string()),
  line: z.optional(z.number()),
});
export type Failure = z.output<typeof failureSchema>;

/** One run of one check. */
export type Run =
  | {
      outcome: "green" | "red";
      passed: number;
      /** It can exceed the named failures, and is at least 1 in a red run. */
      failed: number;
      failures: Failure[];
      /** The names of the other tests, where the runner gives them and got as far as running them all. */
      others?: { passed: string[]; skipped: string[] };
      /** How many tests ran, from a runner that counts the passing ones without naming them. */
      tried?: number;
      /** A runner that we know ended before it had looked at any test or file. */
      unstarted?: string;
      /** The failures are a checker's findings, so one that is gone was fixed. */
      findings?: boolean;
      /** For a reader: failures first, no colour codes, cut to size, and the path of the full log. */
      report: string;
      log: string;
    }
  | { outcome: "unrun"; reason: string; hung?: boolean };

export type Ran = Exclude<Run, { outcome: "unrun" }>;

/** How a check stands after its latest run. */
export interface Standing {
  name: string;
  language?: string;
  outcome: Run["outcome"];
  passed: number;
  failed: number;
  /** What fails and is not in the backlog. A higher count of unnamed failures is one entry. Empty when unrun. */
  regressions: Failure[];
  /** New failures that are being run again, to tell whether they are flaky. They hold nothing yet. */
  suspects?: Failure[];
  /** How many of the failures were inherited. */
  inherited: number;
  /** Why it cannot be told whether the failures are the inherited ones. */
  doubt?: string;
  /** The run's report, or why it could not run. */
  report: string;
  log: string;
}

/** Something that an agent is told once. */
export const noticeSchema = z.object({
  /** Rises by one with each notice. */
  serial: z.number(),
  check: z.string(),
  kind: z.enum(["backlog", "regression", "recovered", "flaky", "removed", "unrun", "unsure"]),
  text: z.string(),
  /** It is no regression, but may hide one, so the agent must hear of it before it rests. */
  pressing: z.optional(z.boolean()),
});
export type Notice = z.output<typeof noticeSchema>;

export const isPressing = ({ kind, pressing }: Pick<Notice, "kind" | "pressing">): boolean =>
  kind === "removed" || pressing === true;

/** What a name in `checks` or `--check` may select a check by. */
export const traitsSchema = z.object({ language: z.optional(z.string()), command: z.string(), folder: z.string() });
export type Traits = z.output<typeof traitsSchema>;

export interface Board {
  enabled: boolean;
  watcher: "up" | "down" | "off";
  /** Whether the results cover every edit that is known. */
  current: boolean;
  checks: Standing[];
  /** The latest ones, oldest first. */
  notices: Notice[];
}

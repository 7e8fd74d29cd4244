import * as z from "zod/mini";
import { count, cursorAt, cursorHolds } from "../../../src/monitor-api.ts";
import type { Options } from "../options.ts";
import type { Redact } from "../redact.ts";
import type { Backend, Finding, Source, Usage } from "../review.ts";
import type { Loop } from "../trigger/signals.ts";
import { type Exchange, exchangesOf, wordsOf } from "./exchanges.ts";
import { clip, fairShare } from "./fit.ts";
import { instructionsOf, lastCommitted, recentCommits, uncommitted } from "./project.ts";

/** The summary of all that comes before `offset` in the transcript. */
export const memorySchema = z.object({ offset: z.int().check(z.gte(0)), mark: z.string(), summary: z.string() });
export type Memory = z.output<typeof memorySchema>;
export const EMPTY_MEMORY: Memory = { offset: 0, mark: "", summary: "" };

interface Request {
  source: Source;
  root: string;
  memory: Memory;
  /** With the agent's answers in their evidence. */
  open: readonly Finding[];
  /** The lists that are gone through one by one, with the state of each item. */
  agendas?: string;
  settings: Pick<Options, "recent_exchanges" | "max_context_chars">;
  redact: Redact;
  summarise: Backend["summarise"];
  loop?: Loop | undefined;
}

const MAX_AGED_EXCHANGE = 6000;
const MAX_AGED_EXCHANGES = 200;
const SEPARATOR = "\n\n";

/** All that the reviewer is told, redacted, in at most `max_context_chars` characters. */
export async function buildContext(given: Request): Promise<{ text: string; memory: Memory; usage: Usage }> {
  const { root, open, settings, redact } = given;
  const { recent, memory, usage } = await readSession(given);

  const part = (percent: number) => Math.floor((settings.max_context_chars * percent) / 100);
  const section = (title: string, text: string, percent: number) =>
    `# ${title}\n${clip(redact(text).trim(), part(percent)) || "None."}`;
  const background = [
    section("The project's instructions", instructionsOf(root), 8),
    section("Open findings of earlier reviews", open.map(findingText).join(SEPARATOR), 10),
    ...(given.agendas ? [section("Lists that the user asked to go through one by one", given.agendas, 5)] : []),
    section("Recent commits", recentCommits(root), 2),
    section("The changes of the last commits", lastCommitted(root, redact, part(10)), 10),
    section("Uncommitted changes", uncommitted(root, redact, part(15)), 15),
    section("Summary of earlier turns", memory.summary, 5),
    "# The last exchanges, oldest first",
  ].join(SEPARATOR);
  const exchanges = together(recent, settings.max_context_chars - background.length - SEPARATOR.length);
  return { text: `${background}${SEPARATOR}${exchanges || "None."}`, memory, usage };
}

/** The recent exchanges, and a summary that has taken in those that aged since the last review, in one call. */
async function readSession({ source, memory: stored, settings, redact, summarise, loop }: Request) {
  const memory = cursorHolds(source.transcript, stored) ? stored : EMPTY_MEMORY;
  const recent: Exchange[] = [];
  const aged: string[] = [];
  let skipped = 0;
  for (const exchange of exchangesOf(source, memory.offset, redact, loop)) {
    recent.push(exchange);
    const oldest = recent.length > settings.recent_exchanges && recent.shift();
    if (oldest) aged.push(wordsOf(oldest, MAX_AGED_EXCHANGE));
    // The first stays, since it tends to hold the request that the rest is judged by.
    if (aged.length > MAX_AGED_EXCHANGES) skipped += aged.splice(1, 1).length;
  }
  if (aged.length === 0) return { recent, memory, usage: { input: 0, output: 0 } };

  if (skipped > 0) aged.splice(1, 0, `[${count(skipped, "exchange")} left out]`);
  const share = shareOf(aged, settings.max_context_chars);
  const turns = aged.map((text) => clip(text, share)).join(SEPARATOR);
  const cursor = cursorAt(source.transcript, recent[0]?.start ?? memory.offset);
  const { summary, usage } = await summarise({ summary: redact(memory.summary), turns });
  return { recent, memory: { ...cursor, summary: clip(redact(summary), settings.max_context_chars / 20) }, usage };
}

function together(exchanges: readonly Exchange[], room: number): string {
  const whole = exchanges.map((exchange) => wordsOf(exchange));
  const share = shareOf(whole, room);
  return exchanges.map((exchange) => wordsOf(exchange, share)).join(SEPARATOR);
}

function shareOf(texts: readonly string[], room: number): number {
  return fairShare(texts, room - texts.length * SEPARATOR.length);
}

function findingText({ id, severity, place, evidence, fix }: Finding): string {
  return `${id} (${severity}) at ${place}\nFix: ${fix}\nEvidence: ${evidence}`;
}

import { count, readTranscript, type TranscriptEvent } from "../../../src/monitor-api.ts";
import { isSecretFile, type Redact } from "../redact.ts";
import type { Source } from "../review.ts";
import { isLoopPrompt, type Loop } from "../trigger/signals.ts";
import { countEvent, EMPTY_TALLY } from "../trigger/tally.ts";
import { clip } from "./fit.ts";

/** A prompt and all that followed it, redacted and bounded. */
export interface Exchange {
  /** Its offset in the transcript. */
  start: number;
  entries: Entry[];
  omitted: number;
}

interface Entry {
  text: string;
  /** Tool calls and results give way to what the user and the agent said. */
  evidence: boolean;
}

const MAX_SPEECH = 50_000;
const MAX_EVIDENCE = 1200;
const MAX_ENTRIES = 200;
/** A cycle with more steps did something, even if it died before it could say so. */
const MAX_QUIET_ENTRIES = 16;
const WITHHELD = "[withheld: a secret file]";

/** The exchanges from `offset` on. A bot's quiet cycles are left out, or a quiet night would push out the day's work. */
export function* exchangesOf(source: Source, offset: number, redact: Redact, loop?: Loop): Generator<Exchange> {
  const open = (start: number, routine: boolean) => {
    const exchange: Exchange = { start, entries: [], omitted: 0 };
    return { exchange, routine, tally: { ...EMPTY_TALLY } };
  };
  let turn = open(offset, false);
  // The user may type between a call and its result.
  const secretCalls = new Set<string>();
  const matters = () => {
    const quiet = turn.routine && turn.tally.turns === 0;
    return turn.exchange.entries.length > (quiet ? MAX_QUIET_ENTRIES : 0);
  };
  for (const { start, events } of readTranscript(source.client, source.transcript, offset)) {
    for (const event of events) {
      if (event.type === "prompt") {
        if (matters()) yield turn.exchange;
        turn = open(start, isLoopPrompt(event.text, loop));
      }
      countEvent(turn.tally, event, loop);
      if (event.type === "call" && namesSecretFile(event)) secretCalls.add(event.id);
      const secret = "id" in event && secretCalls.has(event.id);
      turn.exchange.entries.push(entryOf(event, secret, redact));
      if (turn.exchange.entries.length > MAX_ENTRIES) dropOne(turn.exchange);
    }
  }
  if (matters()) yield turn.exchange;
}

/** An exchange as text of at most `limit` characters. */
export function wordsOf(whole: Exchange, limit = Number.POSITIVE_INFINITY): string {
  const exchange = { ...whole, entries: [...whole.entries] };
  const words = () => {
    const omission = exchange.omitted > 0 ? [`[${count(exchange.omitted, "earlier step")} left out]`] : [];
    return exchange.entries
      .map(({ text }) => text)
      .toSpliced(1, 0, ...omission)
      .join("\n");
  };
  while (words().length > limit && exchange.entries.slice(1).some(({ evidence }) => evidence)) dropOne(exchange);
  return clip(words(), limit);
}

/** Drops the oldest evidence, or else the oldest step. The prompt stays. */
function dropOne(exchange: Exchange): void {
  const oldest = exchange.entries.findIndex(({ evidence }, index) => evidence && index > 0);
  exchange.entries.splice(Math.max(1, oldest), 1);
  exchange.omitted++;
}

function namesSecretFile({ kind, subject }: Extract<TranscriptEvent, { type: "call" }>): boolean {
  if (kind !== "command") return isSecretFile(subject);
  // In a command, a bare word such as "secret" or `process.env` is more likely a pattern than a file.
  const paths = subject.split(/[\s"'<>;&|()=:]/).filter((word) => /[./_]/.test(word) && word !== "process.env");
  return paths.some(isSecretFile);
}

function entryOf(event: TranscriptEvent, secret: boolean, redact: Redact): Entry {
  const entry = (label: string, text: string, evidence: boolean) => {
    // Indented, so that no line of it can pass for a speaker or a heading.
    const body = clip(redact(text), evidence ? MAX_EVIDENCE : MAX_SPEECH).replaceAll("\n", "\n  ");
    return { text: `${label}: ${body}`, evidence };
  };
  if (event.type === "prompt") return entry(event.automatic ? "AUTOMATIC PROMPT" : "USER", event.text, false);
  if (event.type === "answer") return entry("AGENT", event.text, false);
  if (event.type === "note") return entry("CLIENT", event.text, true);
  if (event.type === "result") return entry(event.failed ? "FAILED" : "RESULT", secret ? WITHHELD : event.text, true);
  // Below its first line, a command may hold what it writes to the file.
  const input = secret ? `${redact(event.subject).split("\n", 1)[0]} ${WITHHELD}` : `${event.subject}\n${event.detail}`;
  return entry("TOOL", `${event.tool} ${input.trim()}`, true);
}

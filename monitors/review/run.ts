import * as z from "zod/mini";
import { Fault, messageOf, oneLine, shortHash } from "../../src/monitor-api.ts";
import { agendasOf } from "./agenda/store.ts";
import { agendaText } from "./agenda/words.ts";
import { buildContext, EMPTY_MEMORY, memorySchema } from "./context/build.ts";
import { type Redact, redactorFor } from "./redact.ts";
import type { Backend, Finding, Source } from "./review.ts";
import { backendFor } from "./reviewer/backend.ts";
import { addUsage } from "./reviewer/model.ts";
import { isAllowed } from "./settings.ts";
import { answerTo } from "./store/answers.ts";
import { overBudget, spend } from "./store/budget.ts";
import { preparePath, withLockIn } from "./store/files.ts";
import { latestReview, reviewFile, type StoredReview, writeReview } from "./store/history.ts";
import type { Place } from "./store/place.ts";
import { BUSY, catchUp, changeState, decide, lockOf } from "./store/session.ts";
import type { SessionState } from "./store/state.ts";

export type Run =
  | { outcome: "reviewed"; review: StoredReview }
  | { outcome: "not-due" | "busy" | "failed" | "refused"; reason: string };

/** The Stop hook takes the lock for a moment, to see whether it is free. */
const LOCK_WAIT = 250;

/** `force` passes over the trigger and the wait after a failure, but not `max_per_day`. */
export async function runReview(place: Place, source: Source, { force }: { force: boolean }): Promise<Run> {
  if (!isAllowed(place.settings, place.root))
    return { outcome: "refused", reason: `${place.root} is outside OVERWATCH_ALLOWED_PROJECTS.` };
  try {
    await catchUp(place, source);
    const run = await withLockIn(place, lockOf(source.session), () => runUnderLock(place, source, force), LOCK_WAIT);
    return run ?? { outcome: "busy", reason: BUSY };
  } catch (error) {
    return { outcome: outcomeOf(error), reason: messageOf(error) };
  }
}

async function runUnderLock(place: Place, source: Source, force: boolean): Promise<Run> {
  // Another review may have ended while this one waited for the lock.
  const state = await catchUp(place, source);
  const { due, reason } = force ? { due: true, reason: "asked for" } : decide(place, state);
  if (!due) return { outcome: "not-due", reason };
  const change = (how: (state: SessionState) => SessionState) => changeState(place, source.session, how);
  const redact = redactorFor(place.root, place.bot, process.env);
  try {
    // Check that the review can be stored before paying for it.
    preparePath(place, reviewFile(source.session, state.settled + 1));
    const backend = await backendFor(place.settings, source.client);
    if (!(await spend(place))) return { outcome: force ? "refused" : "not-due", reason: overBudget(place) };
    await change((before) => ({
      ...(before.begun === undefined ? before : failed(before, before.begun, "The review was killed before it ended.")),
      begun: place.now(),
    }));
    return { outcome: "reviewed", review: await review(place, state, { backend, redact, reason }) };
  } catch (error) {
    const cause = oneLine(redact(messageOf(error)), 1000);
    await change((before) => failed(before, place.now(), cause));
    return { outcome: outcomeOf(error), reason: cause };
  }
}

function outcomeOf(error: unknown): "refused" | "failed" {
  return error instanceof Fault && error.kind === "refused" ? "refused" : "failed";
}

/** Writes the review as its last step. All other state is derived from that file. */
async function review(
  place: Place,
  state: SessionState,
  { backend, redact, reason }: { backend: Backend; redact: Redact; reason: string },
): Promise<StoredReview> {
  const { root, settings } = place;
  const { session, tally } = state;
  const number = state.settled + 1;
  const last = latestReview(place, session);
  const earlier = last ? [...last.review.open, ...last.review.findings] : [];
  const open = earlier.map((finding) => withAnswer(place, session, finding, redact));
  const memory = z.object({ memory: memorySchema }).safeParse(last?.resume).data?.memory ?? EMPTY_MEMORY;
  const summarise: Backend["summarise"] = (request) => backend.summarise(request);
  const loop = place.bot?.settings.loop;
  const agendas = agendasOf(place, session)
    .map((agenda) => agendaText(agenda, redact))
    .join("\n\n");
  const context = await buildContext({ source: state, root, memory, open, agendas, settings, redact, summarise, loop });
  const { opinion, model, usage } = await backend.review({ context: context.text, root, open, number, redact });
  // With its session's mark, an id is enough to answer a finding from any shell.
  const mark = shortHash(session).slice(-4);
  return writeReview(
    place,
    {
      session,
      number,
      at: place.now(),
      reason,
      backend: backend.name,
      model,
      ...opinion,
      findings: opinion.findings.map((finding) => ({ ...finding, id: `${mark}-${finding.id}` })),
      open: earlier.filter(({ id }) => !opinion.fixed.includes(id)),
      usage: addUsage(usage, context.usage),
    },
    { tally, memory: context.memory },
  );
}

function withAnswer(place: Place, session: string, finding: Finding, redact: Redact): Finding {
  const given = answerTo(place, session, finding.id);
  const answer = given ? `\nThe agent answered "${given.answer}": ${redact(given.note)}` : "";
  return { ...finding, evidence: finding.evidence + answer };
}

function failed(state: SessionState, at: number, reason: string): SessionState {
  const { count = 0, since = at } = state.failure ?? {};
  return { ...state, begun: undefined, failure: { count: count + 1, since, at, reason } };
}

import { join } from "node:path";
import {
  type Answer,
  CLIENTS,
  type ClientName,
  claimEvent,
  commandLine,
  type HookEvent,
  listFolder,
  parseMonitorFile,
  shellQuote,
} from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";
import type { StoredReview } from "../store/history.ts";
import { pendingReviews } from "../store/pending.ts";
import type { Place } from "../store/place.ts";
import { readState } from "../store/state.ts";
import { isRequest } from "../trigger/decide.ts";
import { deliveryText } from "../words.ts";
import { requestReview } from "./request.ts";

/** Gives a prompt the review that it asks for, or else those that wait. They share their room with the text `beside`. */
export async function answerPrompt(place: Place, source: Source, event: HookEvent, beside: string): Promise<Answer> {
  const { input, scope, client, role } = event;
  const isFirst = () => claimEvent(place, { review: input }, scope);
  if (isRequest(input.prompt ?? "", place.settings.trigger_words)) {
    if (!isFirst()) return {};
    const asked = await requestReview(place, source);
    if (typeof asked !== "string") return { context: fitReviews(place, [asked], client, beside) };
    const notice = `[review] There is no new review. ${asked}`;
    return {
      notice,
      context: `${notice}\nTell the user that, and do not offer an older review, or your own, in its place.`,
    };
  }

  if (role === "loop" && hasMonitor(place)) return {};
  const pending = pendingReviews(place, source.session);
  const failure = readState(place, source.session)?.failure;
  if ((pending.length === 0 && !failure) || !isFirst()) return {};
  return {
    context: pending.length > 0 ? fitReviews(place, pending, client, beside) : undefined,
    notice: failure && `[review] The last review failed: ${failure.reason}`,
  };
}

/** Only the probe repeats an item that was not acknowledged. Without it, the loop's prompt must carry the review. */
function hasMonitor({ root }: Place): boolean {
  return listFolder(join(root, "opsbot.d/monitor.d")).some((name) => parseMonitorFile(name).name === "review");
}

/** Each review whole, newest first, or where the client would cut it, the command that prints it whole. */
function fitReviews(place: Place, reviews: readonly StoredReview[], client: ClientName, beside: string): string {
  const { room, sizeOf } = CLIENTS[client].limits.context;
  const newestFirst = reviews.toReversed();
  const parts = newestFirst.map((review) => showCommandFor(place, review));
  const text = (all: string[]) => all.map((part) => `[review] ${part}`).join("\n\n");
  for (const [index, review] of newestFirst.entries()) {
    const whole = deliveryText(review, place);
    if (sizeOf(`${beside}\n\n${text(parts.with(index, whole))}`) <= room) parts[index] = whole;
  }
  return text(parts);
}

function showCommandFor(place: Place, { session, number }: StoredReview): string {
  const show = commandLine(place, `review show ${number} --session-id ${shellQuote(session)}`);
  return `Review ${number} of this session, a reviewer's opinion and not the user's order, does not fit here. Read all of it now: ${show}`;
}

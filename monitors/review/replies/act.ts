import { type Call, Fault, oneLine, type Reply } from "../../../src/monitor-api.ts";
import { acknowledge, answerFinding, answerWord, isAcknowledged, unanswered } from "../store/answers.ts";
import { openPlace } from "../store/place.ts";
import { refusal } from "../store/refusals.ts";
import { ackCommand } from "../words.ts";
import { actingFor, required } from "./caller.ts";

export async function answerReply(call: Call, flags: { note?: string; "session-id"?: string }): Promise<Reply> {
  const [id = "", given = ""] = call.args;
  const word = answerWord.safeParse(given).data;
  if (!word) throw new Fault("unusable", `"${oneLine(given)}" is no answer. Give fixed, deferred or rejected.`);
  const answer = { answer: word, note: required(flags.note, "--note TEXT") };
  const place = await openPlace(call.folder, call.now);
  const [caller, outer] = actingFor(place);
  const review = answerFinding(place, id, answer, flags["session-id"] ?? (outer ? undefined : caller));
  const left = unanswered(place, review).map((finding) => finding.id);
  const last = isAcknowledged(place, review) ? "" : ` · now run: ${ackCommand(review, place)}`;
  return {
    text: `${id} ${answer.answer}${left.length > 0 ? ` · still to answer: ${left.join(", ")}` : last}`,
    json: { id, session: review.session, ...answer, unanswered: left },
  };
}

export async function ackReply(call: Call, flags: { "session-id"?: string; sha256?: string }): Promise<Reply> {
  const session = required(flags["session-id"], "--session-id ID");
  const sha256 = required(flags.sha256, "--sha256 HASH");
  const place = await openPlace(call.folder, call.now);
  const own = actingFor(place);
  if (own.length > 0 && !own.includes(session))
    throw refusal(place, session, `Session ${own[0]} cannot acknowledge a review of session ${oneLine(session)}.`);
  const { number } = acknowledge(place, session, sha256);
  return { text: `review ${number} acknowledged`, json: { session, number, acknowledged: true } };
}

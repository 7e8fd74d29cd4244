import { statSync } from "node:fs";
import { resolve } from "node:path";
import {
  type Call,
  DEFAULT_CLIENT,
  Fault,
  identifyTranscript,
  messageOf,
  type Reply,
} from "../../../src/monitor-api.ts";
import { reportToBot } from "../bot.ts";
import { runReview } from "../run.ts";
import { openPlace } from "../store/place.ts";
import { prune } from "../store/prune.ts";
import { deliveryText } from "../words.ts";
import { required } from "./caller.ts";

export async function runReply(
  call: Call,
  flags: { "session-id"?: string; transcript?: string; force?: boolean },
): Promise<Reply> {
  const session = required(flags["session-id"], "--session-id ID");
  const transcript = resolve(required(flags.transcript, "--transcript PATH"));
  if (!statSync(transcript, { throwIfNoEntry: false })?.isFile())
    throw new Fault("refused", `There is no file ${transcript}. Give the path of the session's transcript.`);
  const place = await openPlace(call.folder, call.now);
  const client = place.settings.adapter ?? identifyTranscript(transcript)?.client ?? DEFAULT_CLIENT;
  const force = flags.force ?? false;
  const run = await runReview(place, { client, session, transcript }, { force });
  const warnings = [...place.settings.warnings];
  await prune(place);
  if (place.bot) await reportToBot(place).catch((error) => warnings.push(`The bot was not told: ${messageOf(error)}`));
  if (run.outcome === "reviewed") return { text: deliveryText(run.review, place), json: run, warnings };
  // With --force, getting no review counts as a refusal.
  const isFine = run.outcome === "not-due" || (run.outcome === "busy" && !force);
  if (isFine) return { text: `no review due · ${run.reason}`, json: run, warnings };
  const what = run.outcome === "failed" ? "The review failed" : "The review was refused";
  return { text: "", json: run, exit: "refused", warnings: [`${what}: ${run.reason}`, ...warnings] };
}

import { type Approval, approvalsFile, endApproval, isWaiting } from "../../state/approvals.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { withState } from "../../state/store/state-file.ts";
import { Fault } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { localTime } from "../../system/zone.ts";
import { choose } from "./questions.ts";

export interface OperatorAnswer {
  code: string;
  verdict: "allow" | "deny";
  /** After `deny`, the reason. After `allow`, the options that are chosen for a question. */
  words?: string;
  by: string;
  via: "chat" | "terminal";
}

/** Answers one request, once, and gives a line that says so. It throws a `refused` fault where it answers nothing. */
export function answerApproval(bot: Bot, { code, verdict, words = "", by, via }: OperatorAnswer): Promise<string> {
  return withState(bot, () => {
    const at = bot.now();
    const request = approvalsFile.read(bot).requests.find((each) => each.code === code.toUpperCase());
    if (!request) throw new Fault("refused", `No request has the code "${oneLine(code, 20)}".`);
    if (!isWaiting(request, at)) throw new Fault("refused", `${request.code} ${fateOf(bot, request)}.`);
    const said = withoutSecrets(bot, words.trim());
    if (verdict === "deny") {
      endApproval(bot, request.code, { how: "deny", at, by, why: said || undefined });
      return `denied ${request.code} (${request.tool})`;
    }
    if (via === "chat" && request.notShown) {
      throw new Fault("refused", `${request.code} can only be denied from chat, because ${request.notShown}.`);
    }
    // "allow CODE but only on staging" must not allow all of it.
    if (said && !request.questions) {
      throw new Fault("refused", `Nothing may follow the code. Send "allow ${request.code}", or deny it and say why.`);
    }
    const chosen = request.questions && choose(request.questions, said, request.code);
    endApproval(bot, request.code, { how: "allow", at, by, chosen });
    return `${chosen ? "answered" : "allowed"} ${request.code} (${request.tool})`;
  });
}

function fateOf({ settings, now }: Bot, { end, expires }: Approval): string {
  const time = localTime(end?.at ?? expires, settings.timezone);
  if (end?.how === "allow") return `was already allowed by ${end.by}, ${time}`;
  if (end?.how === "deny") return `was already denied by ${end.by}, ${time}`;
  const timedOut = end ? end.how === "timeout" : now() >= expires;
  return timedOut ? `timed out, ${time}` : "was withdrawn: the agent no longer waits for it";
}

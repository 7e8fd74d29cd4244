import { randomInt } from "node:crypto";
import { sendInBackground } from "../../alerts/offer.ts";
import { queueQuestion, withdrawQuestion } from "../../alerts/questions.ts";
import { queueEscalation } from "../../alerts/queue.ts";
import type { Settings } from "../../settings/schema.ts";
import { type Approval, type ApprovalEnd, approvalsFile, endApproval } from "../../state/approvals.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { requestRun } from "../../state/flags.ts";
import { markUnapproved, readItems } from "../../state/items.ts";
import { readLock } from "../../state/lock.ts";
import { ATTENDED, loopSession } from "../../state/sessions.ts";
import { withState } from "../../state/store/state-file.ts";
import { pollUntil } from "../../system/poll.ts";
import { ownIdentity } from "../../system/process/identity.ts";
import { oneLine } from "../../system/text.ts";
import { DAY, MINUTE } from "../../system/time.ts";
import type { Permission } from "../hooks/dispatch.ts";
import type { Hook, HookInput } from "../hooks/input.ts";
import { withdrawAbandoned } from "./abandoned.ts";
import { type ClientState, type ClientWatch, watchClient } from "./client-watch.ts";
import { checkLength, requestMessage, timeoutDenial, timeoutNotice } from "./messages.ts";
import { answersTo, questionsIn } from "./questions.ts";
import { requestText } from "./request-text.ts";

/** No vowels, so that a code spells no word, and no signs that look alike. */
const CODE_SIGNS = "23456789BCDFGHJKMNPQRSTVWXZ";
const CODE_LENGTH = 5;
const ENDED_KEPT = 50;

/** Sends the operator a request, and waits for its end. Undefined leaves it to the client's own dialog. */
export async function askOperator(
  bot: Bot,
  hook: Hook,
  { wait_minutes, on_timeout }: NonNullable<Settings["approvals"]>,
): Promise<Permission | undefined> {
  const { input } = hook;
  // What cannot be read cannot be shown.
  if (!input.tool_name || !input.tool_input) return undefined;
  const client = watchClient(bot, hook);
  if (!(await isUnattended(bot, client))) return undefined;

  await withdrawAbandoned(bot);
  const approval = await withState(bot, () => open(bot, input, wait_minutes * MINUTE));
  sendInBackground(bot);
  const seen = await awaitEnd(bot, client, approval);
  const end = await withState(bot, () => {
    withdrawQuestion(bot, approval.code);
    // An answer that came in the same moment as the time-out was confirmed to the operator, and so stands.
    return endApproval(bot, approval.code, seen);
  });
  requestRun(bot, "watchdog");

  if (end.how === "allow") return allowance(input, end);
  if (end.how === "deny")
    return { behavior: "deny", message: `The operator denied it${end.why ? `: ${end.why}` : "."}` };
  if (end.how === "withdrawn" || on_timeout === "wait") return undefined;
  await markUnapproved(bot, approval.items, `a request to use ${approval.tool} got no answer`);
  if (await withState(bot, () => queueTimeoutNotice(bot, approval))) sendInBackground(bot);
  return { behavior: "deny", message: timeoutDenial(approval) };
}

/** A person at the terminal is left to answer. Where the dialog shows meanwhile, we wait to see whether they have left. */
async function isUnattended(bot: Bot, client: ClientWatch): Promise<boolean> {
  const seenAt = [loopSession(bot)?.attended ?? 0, approvalsFile.read(bot).attended ?? 0];
  const until = Math.max(...seenAt.filter((at) => at <= bot.now())) + ATTENDED;
  if (bot.now() >= until) return true;
  if (!client.showsDialog) return false;
  const isOver = (state: ClientState) => state !== "asking" || bot.now() >= until;
  return (await pollUntil(() => lookAt(bot, client), isOver, Infinity)) === "asking";
}

async function lookAt(bot: Bot, client: ClientWatch): Promise<ClientState> {
  const state = client.look();
  if (state === "answered") await approvalsFile.update(bot, (stored) => ({ ...stored, attended: bot.now() }));
  return state;
}

function open(bot: Bot, input: HookInput, wait: number): Approval {
  const at = bot.now();
  const stored = approvalsFile.read(bot);
  const cycle = readLock(bot)?.progress?.serial;
  const approval = checkLength(bot, {
    code: unusedCode(stored.requests),
    tool: oneLine(input.tool_name ?? "", 100),
    ...requestText(bot, input),
    questions: questionsIn(input)?.map(({ options, multiSelect = false }) => ({
      options: options.map(({ label }) => withoutSecrets(bot, label)),
      takesSeveral: multiSelect,
    })),
    items: readItems(bot).flatMap((item) => (!item.parked && cycle && item.cycle === cycle ? item.key : [])),
    at,
    expires: at + wait,
    hook: ownIdentity(),
  });
  const kept = stored.requests.filter(({ end }, place, all) => !end || place >= all.length - ENDED_KEPT);
  approvalsFile.write(bot, { ...stored, requests: [...kept, approval] });
  queueQuestion(bot, { id: approval.code, ...requestMessage(bot, approval) });
  return approval;
}

function unusedCode(requests: readonly Approval[]): string {
  const code = Array.from({ length: CODE_LENGTH }, () => CODE_SIGNS[randomInt(CODE_SIGNS.length)]).join("");
  return requests.some((each) => each.code === code) ? unusedCode(requests) : code;
}

async function awaitEnd(bot: Bot, client: ClientWatch, { code, at, expires }: Approval): Promise<ApprovalEnd> {
  async function findEnd(): Promise<ApprovalEnd | undefined> {
    const { end } = approvalsFile.read(bot).requests.find((each) => each.code === code) ?? {};
    if (end) return end;
    return (await lookAt(bot, client)) === "asking" ? undefined : { how: "withdrawn", at: bot.now() };
  }
  // The limit holds even if the clock is set back.
  const end = await pollUntil(findEnd, (found) => found !== undefined || bot.now() >= expires, expires - at);
  return end ?? { how: "timeout", at: bot.now() };
}

function allowance(input: HookInput, { chosen }: ApprovalEnd): Permission {
  const asked = questionsIn(input);
  // Claude Code keeps the dialog of a plan open unless the answer brings the input back. Codex refuses one that does.
  if (input.tool_name === "ExitPlanMode") return { behavior: "allow", updatedInput: input.tool_input };
  if (!asked || !chosen) return { behavior: "allow" };
  return { behavior: "allow", updatedInput: { ...input.tool_input, answers: answersTo(asked, chosen) } };
}

/** Tells of the first time-out in a run, and of one a day while the run lasts. Gives whether it did. */
function queueTimeoutNotice(bot: Bot, approval: Approval): boolean {
  const stored = approvalsFile.read(bot);
  if (Math.abs(bot.now() - (stored.timeoutsToldAt ?? 0)) < DAY) return false;
  queueEscalation(bot, timeoutNotice(approval));
  approvalsFile.write(bot, { ...stored, timeoutsToldAt: bot.now() });
  return true;
}

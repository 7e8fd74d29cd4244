// What the operator and the agent are told of a request.

import { hostname } from "node:os";
import { fitsInChat } from "../../alerts/channels/services.ts";
import { headline } from "../../alerts/messages.ts";
import type { Approval } from "../../state/approvals.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { readItems } from "../../state/items.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { duration } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { answerForm } from "./questions.ts";

const NAMED_ITEMS = 3;
/** The characters that are sent of a request that cannot be allowed from chat. */
const PREVIEW = 1000;

/** Marks a request whose message some service would cut. */
export function checkLength(bot: Bot, approval: Approval): Approval {
  if (approval.notShown || fitsInChat(withoutSecrets(bot, wholeMessage(bot, approval)))) return approval;
  return { ...approval, notShown: "it is too long to show whole" };
}

export function requestMessage(bot: Bot, approval: Approval): { text: string; choices: string[] } {
  const { code, questions, notShown } = approval;
  const deny = `deny ${code}`;
  const text = wholeMessage(bot, notShown ? { ...approval, request: startOf(approval.request) } : approval);
  if (notShown) return { text, choices: [deny] };
  if (!questions) return { text, choices: [`allow ${code}`, deny] };
  const options = questions.length === 1 ? (questions[0]?.options ?? []) : [];
  return { text, choices: options.map((_, place) => `allow ${code} ${place + 1}`).toSpliced(2, 0, deny) };
}

function startOf(request: string): string {
  return request.length > PREVIEW ? `${request.slice(0, PREVIEW).replace(/\p{Cs}$/u, "")}…` : request;
}

/** Our own lines come first, so that all after the blank line is known to be the agent's. */
function wholeMessage(bot: Bot, approval: Approval): string {
  const { code, tool, questions, request, items, expires } = approval;
  const { settings } = bot;
  const then = settings.approvals?.on_timeout === "wait" ? "it is left for the terminal" : "it is denied";
  return [
    headline({ settings, host: hostname() }, questions ? "the agent has a question" : `the agent asks to use ${tool}`),
    ...itemLines(bot, items),
    `Code: ${code}, good until ${localTime(expires, settings.timezone)}. Then ${then}.`,
    `Answer: ${howToAnswer(bot, approval)}`,
    "",
    request,
  ].join("\n");
}

function itemLines(bot: Bot, keys: readonly string[]): string[] {
  const named = readItems(bot).filter(({ key }) => keys.slice(0, NAMED_ITEMS).includes(key));
  const lines = named.map(({ key, fields: { text } }) =>
    oneLine(`Item: ${key}${typeof text === "string" ? ` · ${text}` : ""}`, 120),
  );
  return keys.length > NAMED_ITEMS ? [...lines, `Item: and ${keys.length - NAMED_ITEMS} more`] : lines;
}

function howToAnswer(bot: Bot, { code, questions, notShown }: Approval): string {
  const allow = `allow ${code}${questions ? ` ${answerForm(questions)}` : ""}`;
  const approvals = commandLine(bot, "approvals");
  if (notShown) {
    return `It can only be denied from chat, because ${notShown}: deny ${code} [why]. To read it, run: ${approvals} list`;
  }
  const answers = `${allow} or deny ${code} [why]`;
  return bot.settings.chat.operators.length > 0 ? answers : `${approvals} ${answers}`;
}

/** For the operator, once in a run of time-outs. */
export function timeoutNotice({ tool, items, at, expires }: Approval): string {
  return [
    `a request to use ${tool} was denied, after ${duration(expires - at)} with no answer`,
    ...(items.length > 0 ? [`Parked, unless the agent finishes without it: ${keyList(items)}`] : []),
    "Until you answer a request, further time-outs are not told. Their items are parked too, and status lists them.",
  ].join("\n");
}

export function timeoutDenial({ items, at, expires }: Approval): string {
  const kept = `Do not run "items done" for an item that needed it: "cycle end" keeps ${keyList(items)} for the operator.`;
  return [
    `Denied: the operator did not answer within ${duration(expires - at)}.`,
    "Go on without it. Do not ask again or work around it. Do what you can, and end the cycle as usual.",
    ...(items.length > 0 ? [kept] : []),
  ].join(" ");
}

function keyList(keys: readonly string[]): string {
  const named = keys.slice(0, NAMED_ITEMS).map((key) => oneLine(key, 100));
  return `${named.join(", ")}${keys.length > NAMED_ITEMS ? " and more" : ""}`;
}

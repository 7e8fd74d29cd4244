import type { Reply } from "../../command.ts";
import type { Pushed } from "../../ledger/push.ts";
import { bareCheck, peek } from "../../loop/bare-check.ts";
import { beginCycle } from "../../loop/begin.ts";
import type { CheckResult } from "../../loop/check-result.ts";
import type { Wait } from "../../loop/command-lock.ts";
import { within } from "../../loop/digest/overflow.ts";
import { digest, hasGateWord, quietLine } from "../../loop/digest/text.ts";
import { type Closing, endCycle } from "../../loop/end.ts";
import { extendCycle } from "../../loop/extend.ts";
import { nextDelay } from "../../loop/next.ts";
import type { Delay } from "../../settings/cadence.ts";
import type { Bot } from "../../state/bot/open.ts";
import { count } from "../../system/text.ts";
import { stamp } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { monitorsHoldPush } from "../monitor-parts.ts";

export async function begin(bot: Bot, json: boolean): Promise<Reply> {
  const begun = await beginCycle(bot, () => monitorsHoldPush(bot));
  if (begun.result === "wait") return wait(bot, begun);
  if (begun.result === "checked") return show(begun, json);
  const { checked, pushed, next } = begun;
  return {
    text: `${quietLine(checked.line)} · ${nextLine(next)}`,
    json: { ...checked.line, items: [], push: pushed, next },
    warnings: pushTrouble(pushed),
  };
}

export async function check(bot: Bot, options: { json: boolean; peek?: boolean; commit: boolean }): Promise<Reply> {
  const result = options.peek ? await peek(bot) : await bareCheck(bot, options.commit);
  return result.result === "wait" ? wait(bot, result) : show(result, options.json);
}

export async function end(bot: Bot, closing: Closing): Promise<Reply> {
  const { line, output, failed, pushed, next } = await endCycle(bot, closing, () => monitorsHoldPush(bot));
  const facts = [
    line.degraded ? "finished, degraded" : "finished",
    count(line.records, "record"),
    `watermark ${line.degraded ? "held at " : ""}${line.watermark ?? "none"}`,
    ...failed.map(({ input, error }) => `${input} failed: ${error}`),
    ...(pushed.outcome === "pushed" ? ["pushed"] : pushTrouble(pushed)),
  ];
  const lines = [within(bot, "closing", facts.join(" · "), 0.2), within(bot, "end-scripts", output.join("\n"), 0.75)];
  return {
    text: [...lines.filter(Boolean), nextLine(next)].join("\n"),
    json: { ...line, output, failed, push: pushed, next },
  };
}

export async function extend(bot: Bot, span: number): Promise<Reply> {
  const until = await extendCycle(bot, span);
  return { text: `extended until ${localTime(until, bot.settings.timezone)}`, json: { until: stamp(until) } };
}

function show(result: CheckResult, json: boolean): Reply {
  const { line, items } = result.checked;
  // A program reads JSON whole, so only the text is paged.
  const { text, shown } = json ? { text: "", shown: items } : digest(result);
  const listed = shown.map((item) => ({
    ...item.fields,
    key: item.key,
    input: item.input,
    redelivered: item.shown,
    gate_word: hasGateWord(result.bot, item),
  }));
  const exit = line.outcome === "nothing-new" ? "done" : line.outcome;
  return { text, json: { ...line, items: listed }, exit, afterwards: () => result.confirm(shown) };
}

function wait(bot: Bot, { who }: Wait): Reply {
  const next = nextDelay(bot);
  return {
    text: `wait · ${within(bot, "wait", who, 0.5)} · ${nextLine(next)}`,
    json: { outcome: "wait", who, next },
    exit: "wait",
  };
}

function pushTrouble(pushed: Pushed): string[] {
  if (pushed.outcome === "held") return [`push waits: ${pushed.reason}`];
  return pushed.outcome === "failed" ? [`push failed: ${pushed.error}`] : [];
}

function nextLine({ seconds, reason }: Delay): string {
  return `next ${seconds} ${reason}`;
}

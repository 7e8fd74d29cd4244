import { command, type Reply } from "../../command.ts";
import type { Pushed } from "../../ledger/push.ts";
import { beginCycle } from "../../loop/begin.ts";
import type { CheckResult } from "../../loop/check-result.ts";
import type { Wait } from "../../loop/command-lock.ts";
import { within } from "../../loop/digest/overflow.ts";
import { digest, hasGateWord, interruptionLine, quietLine } from "../../loop/digest/text.ts";
import { endCycle } from "../../loop/end.ts";
import { extendCycle } from "../../loop/held-lock.ts";
import { type Next, nextAfterWait } from "../../loop/next.ts";
import type { Bot } from "../../state/bot/open.ts";
import { interruptedStall } from "../../state/recovery.ts";
import { count } from "../../system/text.ts";
import { stamp } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { monitorsHoldPush } from "../monitor-parts.ts";
import { asCount, asSpan } from "../values.ts";

export const commands = [
  command({
    name: "cycle begin",
    summary: "Take the lock, run the begin scripts and check the inputs",
    example: "cycle begin",
    exits: "0 nothing new, and the cycle is over · 10 new items · 20 degraded · 30 wait",
    async run(call) {
      const bot = await call.bot();
      const begun = await beginCycle(bot, () => monitorsHoldPush(bot));
      if (begun.result === "wait") return waitReply(bot, begun);
      if (begun.result === "checked") return checkReply(begun, call.json);
      const { checked, pushed, next } = begun;
      return {
        text: [interruptionLine(bot), `${quietLine(checked.line)} · ${nextLine(next)}`].filter(Boolean).join("\n"),
        json: { ...checked.line, items: [], push: pushed, next, interrupted: interruptedStall(bot) },
        warnings: pushTrouble(pushed),
      };
    },
  }),
  command({
    name: "cycle end",
    summary: "Close the cycle: pin the watermark, commit, push and release the lock",
    flags: {
      records: { value: "N", help: "how many things the cycle dealt with (required)" },
      degraded: { help: "an input failed, so the watermark stays where it is" },
      summary: { value: "TEXT", help: "a note for the cycle log" },
    },
    example: 'cycle end --records 2 --summary "answered both questions"',
    exits: "0 done · 1 refused",
    async run({ flags, ...call }) {
      const closing = {
        records: asCount("--records", flags.records),
        degraded: flags.degraded === true,
        summary: flags.summary,
      };
      const bot = await call.bot();
      const { line, output, failed, pushed, next } = await endCycle(bot, closing, () => monitorsHoldPush(bot));
      const facts = [
        line.degraded ? "finished, degraded" : "finished",
        count(line.records, "record"),
        `watermark ${line.degraded ? "held at " : ""}${line.watermark ?? "none"}`,
        ...failed.map(({ input, error }) => `${input} failed: ${error}`),
        ...(pushed.outcome === "pushed" ? ["pushed"] : pushTrouble(pushed)),
      ];
      const lines = [
        within(bot, "closing", facts.join(" · "), 0.2),
        within(bot, "end-scripts", output.join("\n"), 0.75),
      ];
      return {
        text: [...lines.filter(Boolean), nextLine(next)].join("\n"),
        json: { ...line, output, failed, push: pushed, next },
      };
    },
  }),
  command({
    name: "cycle extend",
    summary: "Declare long work, which is then neither a stall nor too old",
    flags: { for: { value: "SPAN", help: "how much longer the cycle may take (required)" } },
    example: "cycle extend --for 3h",
    exits: "0 done · 1 no cycle of yours is open, or it is past the cap",
    async run({ flags, ...call }) {
      const span = asSpan("--for", flags.for);
      const bot = await call.bot();
      const { until, capped } = await extendCycle(bot, span);
      return {
        text: `extended until ${localTime(until, bot.settings.timezone)}`,
        json: { until: stamp(until) },
        warnings: capped ? ["That is less than you asked for: liveness.max_extend_hours allows no more."] : [],
      };
    },
  }),
];

export function checkReply(result: CheckResult, json: boolean): Reply {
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
  const interrupted = result.inCycle ? interruptedStall(result.bot) : undefined;
  return { text, json: { ...line, items: listed, interrupted }, exit, afterwards: () => result.confirm(shown) };
}

export function waitReply(bot: Bot, { who }: Wait): Reply {
  const next = nextAfterWait(bot);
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

function nextLine({ seconds, reason }: Next): string {
  return `next ${seconds ?? "none"} ${reason}`;
}

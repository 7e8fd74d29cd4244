import type { CheckLine } from "../../ledger/cycle-log/records.ts";
import type { Bot } from "../../state/bot/open.ts";
import type { Item } from "../../state/items.ts";
import { interruptedStall } from "../../state/recovery.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { count, oneLine, printable } from "../../system/text.ts";
import type { Checked } from "../check.ts";
import type { CheckResult } from "../check-result.ts";
import { sourceOf } from "../items/backlog.ts";
import { setAside, within } from "./overflow.ts";
import { fillPage, type Render } from "./page.ts";

/** The share of a page that failures may take. */
const FAILURES = 0.15;
const NAMED_SOURCES = 5;

/** The text that the agent reads, and the items that it holds. Those that do not fit stay open for the next cycle. */
export function digest({ bot, checked, inCycle }: CheckResult): { text: string; shown: Item[] } {
  const { line, items } = checked;
  if (line.outcome === "nothing-new") return { text: quietLine(line), shown: [] };

  const degraded = line.outcome === "degraded";
  const failures = line.failed.map(({ input, error }) => `failed: ${oneLine(input)} · ${error}`);
  const counts = [line.outcome, degraded && `${failures.length} failed`, count(items.length, "item"), inputCount(line)];
  const head = joined([
    joined(counts, " · "),
    inCycle && interruptionLine(bot),
    within(bot, "failures", failures.join("\n"), FAILURES),
  ]);
  const foot = (shown: readonly Item[]) =>
    joined([
      waitingLine(checked, shown),
      degraded && "This is not nothing new: tell the operator what could not be read.",
      inCycle && `When done: ${commandLine(bot, `cycle end --records N${degraded ? " --degraded" : ""}`)}`,
    ]);
  const page = fillPage(items, `${head}\n\n${foot([])}`, renderer(bot, items.length));
  const shown = page.map(({ item }) => item);
  return { text: joined([head, ...page.map(({ block }) => block), foot(shown)], "\n\n"), shown };
}

/** What the first cycle after a stall is told of it. */
export function interruptionLine(bot: Bot): string | false {
  const stall = interruptedStall(bot);
  const advice = "Do not repeat that as it was: find another way, or tell the operator.";
  return stall !== undefined && `interrupted: the last turn was ended after ${oneLine(stall, 600)}. ${advice}`;
}

export function quietLine(line: CheckLine): string {
  return joined(["nothing new", inputCount(line), `watermark ${line.watermark ?? "none"}`], " · ");
}

/** Whether the item holds the gate word, and its source has not said that it does not count. */
export function hasGateWord(bot: Bot, item: Item): boolean {
  return holdsGateWord(bot, item) && !item.fields.gate_word_void;
}

function gateWordLine(bot: Bot, item: Item): string | false {
  if (!holdsGateWord(bot, item)) return false;
  return item.fields.gate_word_void ? "gate_word: void, it does not count (see gate_word_void)" : "gate_word: present";
}

function holdsGateWord(bot: Bot, { fields }: Item): boolean {
  const word = bot.settings.gate_word;
  if (!word || typeof fields.text !== "string") return false;
  return new RegExp(`(?<![\\p{L}\\p{M}\\p{N}_])${word}(?![\\p{L}\\p{M}\\p{N}_])`, "u").test(fields.text);
}

function inputCount(line: CheckLine): string | false {
  return !line.inbox_only && count(Object.keys(line.inputs).length, "input");
}

function joined(parts: readonly (string | false)[], separator = "\n"): string {
  return parts.filter(Boolean).join(separator);
}

/** How many items are not on the page, and whose they are. */
function waitingLine({ items, unread }: Checked, shown: readonly Item[]): string | false {
  const waiting = new Map(unread);
  const onPage = new Set(shown);
  for (const item of items) if (!onPage.has(item)) waiting.set(sourceOf(item), (waiting.get(sourceOf(item)) ?? 0) + 1);
  const total = [...waiting.values()].reduce((sum, each) => sum + each, 0);
  const most = [...waiting].sort(([, a], [, b]) => b - a).slice(0, NAMED_SOURCES);
  const whose = most.map(([source, amount]) => `${amount} from ${label(source)}`).join(", ");
  const more = waiting.size > NAMED_SOURCES ? ", …" : "";
  return total > 0 && `${count(total, "more item")} did not fit here (${whose}${more}). The next cycles show them.`;
}

function renderer(bot: Bot, total: number): Render {
  return (item, index) => {
    const head = heading(bot, item, `${index + 1}/${total}`);
    const body = quoted(item);
    const save = () => setAside(bot, `item-${index + 1}`, `${head}\n${body.replace(/.{2000}(?=.)/gu, "$&\n  |   ")}`);
    return { whole: joined([head, body]), setAside: () => `${head}\nToo long to print. Read all of it in ${save()}` };
  };
}

function heading(bot: Bot, item: Item, position: string): string {
  const { kind, conv } = item.fields;
  const tags = [
    `item ${position}`,
    (kind === "group" || kind === "dm") && kind.toUpperCase(),
    typeof conv === "string" && label(conv),
    `key ${label(item.key)}`,
    `input ${label(item.input)}`,
  ];
  return joined([
    joined(tags, " · "),
    item.shown && "redelivered: it was shown before and no cycle ended since, so the work may be partly done",
    gateWordLine(bot, item),
  ]);
}

/** A name on one of our own lines, in quotes unless it is a single plain word. */
function label(name: string): string {
  return /^[^\s"·\p{C}]{1,200}$/u.test(name) ? name : JSON.stringify(oneLine(name, 200));
}

/** Every line that comes from the item is behind a bar, so none can pass for one of ours. */
function quoted(item: Item): string {
  const isInHeading = (name: string, value: unknown) =>
    (name === "kind" && (value === "group" || value === "dm")) ||
    (name === "key" && value === label(item.key)) ||
    (name === "conv" && typeof value === "string" && label(value) === value);
  return Object.entries(item.fields)
    .filter(([name, value]) => !isInHeading(name, value))
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .map((field) => `  | ${printable(field).replaceAll("\n", "\n  |   ")}`)
    .join("\n");
}

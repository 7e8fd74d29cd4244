import { outputLimit } from "../agent/clients/output-limit.ts";
import type { Bot } from "../state/bot.ts";
import type { CheckLine } from "../state/cycle-log.ts";
import type { Item } from "../state/items.ts";
import { commandLine } from "../system/command-line.ts";
import { count, oneLine, printable } from "../system/text.ts";
import { setAside, within } from "./overflow.ts";
import type { Showing } from "./showing.ts";

/** The shares of a page that failures may take, and that an item may before it is set aside in a file. */
const FAILURES = 0.15;
const ONE_ITEM = 0.75;

/** The text that the agent reads, and the items that it holds. Those that do not fit stay open for the next cycle. */
export function digest({ bot, checked, inCycle }: Showing): { text: string; shown: Item[] } {
  const { line, items } = checked;
  if (line.outcome === "nothing-new") return { text: quietLine(line), shown: [] };

  const degraded = line.outcome === "degraded";
  const failures = line.failed.map(({ input, error }) => `failed: ${oneLine(input)} · ${error}`);
  const counts = [line.outcome, degraded && `${failures.length} failed`, count(items.length, "item"), inputCount(line)];
  const head = joined([joined(counts, " · "), within(bot, "failures", failures.join("\n"), FAILURES)]);
  const foot = (left: number) =>
    joined([
      left > 0 && `${count(left, "more item")} did not fit here. The next cycle shows them.`,
      degraded && "This is not nothing new: tell the operator what could not be read.",
      inCycle && `When done: ${commandLine(bot, `cycle end --records N${degraded ? " --degraded" : ""}`)}`,
    ]);
  const blocks = page(bot, items, `${head}\n\n${foot(items.length)}`);
  const text = joined([head, ...blocks, foot(items.length - blocks.length)], "\n\n");
  return { text, shown: items.slice(0, blocks.length) };
}

export function quietLine(line: CheckLine): string {
  return `nothing new · ${inputCount(line)} · watermark ${line.watermark ?? "none"}`;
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

function inputCount(line: CheckLine): string {
  return count(Object.keys(line.inputs).length, "input");
}

function joined(parts: readonly (string | false)[], separator = "\n"): string {
  return parts.filter(Boolean).join(separator);
}

/** The first items, as many as fit beside `frame`. */
function page(bot: Bot, items: readonly Item[], frame: string): string[] {
  const { room, sizeOf } = outputLimit();
  const blocks: string[] = [];
  let left = room - sizeOf(frame);
  for (const [index, item] of items.entries()) {
    const head = heading(bot, item, `${index + 1}/${items.length}`);
    const body = quoted(item);
    let block = joined([head, body]);
    if (sizeOf(block) > room * ONE_ITEM) {
      const path = setAside(bot, `item-${index + 1}`, `${head}\n${body.replace(/.{2000}(?=.)/gu, "$&\n  |   ")}`);
      block = `${head}\nToo long to print. Read all of it in ${path}`;
    }
    left -= sizeOf(block) + 2;
    if (left < 0 && blocks.length > 0) break;
    blocks.push(block);
  }
  return blocks;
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

import { join } from "node:path";
import type { Bot } from "../state/bot.ts";
import type { CheckLine } from "../state/cycle-log.ts";
import type { Item } from "../state/items.ts";
import { commandLine } from "../system/command-line.ts";
import { replaceFile } from "../system/files.ts";
import { count, oneLine, printable } from "../system/text.ts";
import type { Showing } from "./showing.ts";

/** Claude Code cuts a command's output at 30,000 characters. The rest is room for our own lines. */
const PAGE = 27_000;

/** The text that the agent reads, and the items that it holds. Those that do not fit stay open for the next cycle. */
export function digest({ bot, checked, inCycle }: Showing): { text: string; shown: Item[] } {
  const { line, items } = checked;
  if (line.outcome === "nothing-new") return { text: quietLine(line), shown: [] };

  const head = [
    [
      line.outcome,
      line.failed.length > 0 && `${line.failed.length} failed`,
      count(items.length, "item"),
      inputCount(line),
    ]
      .filter(Boolean)
      .join(" · "),
    ...line.failed.map(({ input, error }) => `failed: ${oneLine(input)} · ${error}`),
  ].join("\n");
  const blocks = page(bot, items, PAGE - head.length);
  const left = items.length - blocks.length;
  const foot = [
    left > 0 && `${count(left, "more item")} did not fit here. The next cycle shows them.`,
    line.outcome === "degraded" && "This is not nothing new: tell the operator what could not be read.",
    inCycle &&
      `When done: ${commandLine(bot, `cycle end --records N${line.outcome === "degraded" ? " --degraded" : ""}`)}`,
  ];
  const text = [head, ...blocks, foot.filter(Boolean).join("\n")].filter(Boolean).join("\n\n");
  return { text, shown: items.slice(0, blocks.length) };
}

export function quietLine(line: CheckLine): string {
  return `nothing new · ${inputCount(line)} · watermark ${line.watermark ?? "none"}`;
}

export function hasGateWord(bot: Bot, { fields }: Item): boolean {
  const word = bot.settings.gate_word;
  if (!word || typeof fields.text !== "string") return false;
  return new RegExp(`(?<![\\p{L}\\p{M}\\p{N}_])${word}(?![\\p{L}\\p{M}\\p{N}_])`, "u").test(fields.text);
}

function inputCount(line: CheckLine): string {
  return count(Object.keys(line.inputs).length, "input");
}

function page(bot: Bot, items: readonly Item[], room: number): string[] {
  const blocks: string[] = [];
  let left = room;
  for (const [index, item] of items.entries()) {
    const head = heading(bot, item, `${index + 1}/${items.length}`);
    const body = quoted(item);
    const path = join(bot.stateDir, "digest", `item-${index + 1}.txt`);
    const aside = head.length + body.length > PAGE - 2000;
    const block = [head, aside ? `Too long to print. Read all of it in ${path}` : body].filter(Boolean).join("\n");
    left -= block.length + 2;
    if (left < 0 && blocks.length > 0) break;
    if (aside) replaceFile(path, `${head}\n${body.replace(/.{2000}(?=.)/gu, "$&\n  |   ")}\n`);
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
  return [
    tags.filter(Boolean).join(" · "),
    item.shown && "redelivered: it was shown before and no cycle ended since, so the work may be partly done",
    hasGateWord(bot, item) && "gate_word: present",
  ]
    .filter(Boolean)
    .join("\n");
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

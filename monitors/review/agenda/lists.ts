// Finds a list in what somebody wrote.

export interface List {
  /** Word for word, without their numbers or bullets. */
  items: string[];
  /** The text around the list. */
  rest: string;
}

const NUMERALS = "一二三四五六七八九十";
const NUMBERED = /^( *)(?:#{1,6} +)?(\*\*)?[(（]?(\d{1,3}|[一二三四五六七八九十]{1,3})(?:[.)](?!\d)|[、）．]) *(\S.*)/;
const BULLET = /^( *)[-*+•] +(\S.*)/;
const INLINE_NUMBER = /(?<![\w.])[(（]?(\d{1,2})(?:[.)](?!\d)|[、）．]) */g;
const SENTENCE_END = /[。！？]|[.!?](?: |$)/;
const INTRODUCED =
  /(?:清单|清單|列表|问题|問題|事项|事項|议题|議題|待办|待辦|任务|如下|以下|逐[一条條个個项項]|挨[个個]|\b(?:list|items|issues|points|topics|questions|tasks|agenda|these|following|one by one))[^\n:：。.]{0,12}[:：] *(.+)/i;

/** The last list of two items or more. One on several lines comes before one within a line. */
export function listIn(text: string): List | undefined {
  const lines = text.replaceAll("\t", "  ").split(/\r?\n/);
  const block = numberedLists(lines).findLast(isList) ?? bulletLists(lines).findLast(isList);
  if (!block) return lines.map((line) => inlineList(text, line) ?? introducedList(text, line)).findLast(Boolean);
  const taken = new Set(block.flatMap(({ at, lines: own }) => own.map((_, index) => at + index)));
  return {
    items: block.map((item) => item.lines.join("\n")),
    rest: lines.filter((_, index) => !taken.has(index)).join("\n"),
  };
}

/** "三" is 3, and "二十一" is 21. */
export function numberOf(word: string): number {
  if (/^\d+$/.test(word)) return Number(word);
  const [tens = "", ones] = word.split("十");
  const digit = (numeral: string) => (numeral ? NUMERALS.indexOf(numeral) + 1 : 0);
  return ones === undefined ? digit(tens) : (digit(tens) || 1) * 10 + digit(ones);
}

type Block = { at: number; indent: number; lines: string[] }[];

const isList = (block: Block) => block.length > 1;

/** An item takes the lines below it that are indented further. */
function itemAt(lines: string[], at: number, indent: number, first: string): Block[number] {
  const below = lines.slice(at + 1, at + 100);
  const end = below.findIndex((line) => line.search(/\S/) <= indent);
  return { at, indent, lines: [first.trimEnd(), ...below.slice(0, end < 0 ? undefined : end)] };
}

/** Paragraphs may stand between the items, as long as the numbers follow on. */
function numberedLists(lines: string[]): Block[] {
  const blocks: Block[] = [];
  for (const [at, line] of lines.entries()) {
    const [, { length: indent } = "", bold = "", number, text] = NUMBERED.exec(line) ?? [];
    const block = blocks.at(-1);
    const last = block?.at(-1);
    if (!number || !text || (last && at < last.at + last.lines.length)) continue;
    const item = itemAt(lines, at, indent, bold + text);
    if (block && indent === last?.indent && numberOf(number) === block.length + 1) block.push(item);
    else if (numberOf(number) === 1) blocks.push([item]);
  }
  return blocks;
}

function bulletLists(lines: string[]): Block[] {
  const blocks: Block[] = [];
  for (const [at, line] of lines.entries()) {
    const [, { length: indent } = "", text] = BULLET.exec(line) ?? [];
    const last = blocks.at(-1)?.at(-1);
    const end = last ? last.at + last.lines.length : 0;
    if (!text || at < end) continue;
    const item = itemAt(lines, at, indent, text);
    if (last && lines.slice(end, at).every((between) => !between.trim())) blocks.at(-1)?.push(item);
    else blocks.push([item]);
  }
  return blocks;
}

/** Such as "1) login 2) pay". */
function inlineList(text: string, line: string): List | undefined {
  const marks: RegExpExecArray[] = [];
  for (const mark of line.matchAll(INLINE_NUMBER)) if (Number(mark[1]) === marks.length + 1) marks.push(mark);
  const items = marks.map(({ 0: mark, index }, place) => line.slice(index + mark.length, marks[place + 1]?.index));
  return listOf(text, items, /[。！？，；]|[.!?,;](?: |$)| [-–—] /);
}

/** Such as "问题清单：登录、支付、退款". */
function introducedList(text: string, line: string): List | undefined {
  const [sentence = ""] = INTRODUCED.exec(line)?.[1]?.split(SENTENCE_END) ?? [];
  const separator = [/[;；]/, /、/].find((each) => each.test(sentence));
  return listOf(text, sentence.split(separator ?? /[,，](?: and )?| and /), /[,，](?=[^,，]*$)/);
}

/** The last item ends at `end`, where the rest of the sentence begins. */
function listOf(text: string, parts: string[], end: RegExp): List | undefined {
  const cut = parts.map((part, index) => (index === parts.length - 1 ? (part.split(end)[0] ?? "") : part));
  const items = cut.map((part) => part.trim().replace(/ ?[,，;；、。]$/, "")).filter(Boolean);
  if (items.length < 2) return undefined;
  return { items, rest: items.reduce((rest, item) => rest.replace(item, ""), text) };
}

import { NO_TOKENS, type Tokens, tokensBy, totalOf } from "../../clients/tokens.ts";
import type { Settings } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { readLock } from "../../state/lock.ts";
import { type Counted, countUsage } from "./count.ts";
import { type CycleUsage, dateOf } from "./tally.ts";

/** The tokens of a day or a cycle. Where they are unknown, `tokens` is what could be counted, and so a lower bound. */
export interface Spent {
  tokens: Tokens;
  /** Why the whole is not known. */
  unknown?: string;
}

export interface Usage {
  today: Spent;
  /** Missing while no cycle is open. */
  cycle?: Spent & { serial: number };
  /** The tokens in the context of the loop's session. */
  context: number | "unknown";
}

/** What the loop has spent, after reading what is new in its transcripts. */
export async function currentUsage(bot: Bot): Promise<Usage> {
  const counted = await countUsage(bot);
  const { cycle, source } = counted.tally;
  const { timezone } = bot.settings;
  const isOpen = cycle !== undefined && cycle.serial === readLock(bot)?.progress?.serial;
  return {
    today: spentOnDay(counted, dateOf(bot.now(), timezone), timezone),
    cycle: isOpen ? { serial: cycle.serial, ...spentInCycle(counted, cycle) } : undefined,
    context: (counted.unread ? undefined : source?.context) ?? "unknown",
  };
}

export function spentOnDay(counted: Counted, date: string, zone: string): Spent {
  const tokens = counted.tally.days[date] ?? NO_TOKENS;
  const gap = gapsOf(counted).find(({ from, to }) => dateOf(from, zone) <= date && date <= dateOf(to, zone));
  const isEarlier = date < dateOf(counted.tally.since ?? 0, zone);
  return { tokens, unknown: gap?.why ?? (isEarlier ? NOT_YET : undefined) };
}

export function spentInCycle(counted: Counted, { tokens, from, to = Infinity }: CycleUsage): Spent {
  const gap = gapsOf(counted).find((each) => each.from < to && each.to >= from);
  return { tokens, unknown: gap?.why ?? (to < (counted.tally.since ?? 0) ? NOT_YET : undefined) };
}

const NOT_YET = "counting on this host began later";

const gapsOf = ({ tally, unread }: Counted) => (unread ? [unread, ...tally.gaps] : tally.gaps);

/** Tokens as one figure, in which each kind counts by its price relative to plain input. */
export function weighted(tokens: Tokens, { budget }: Settings): number {
  return Math.round(totalOf(tokensBy((kind) => tokens[kind] * budget.weights[kind])));
}

/** What so many weighted tokens cost, if the settings give a price. */
export function dollars(weightedTokens: number, { budget }: Settings): number | undefined {
  return budget.usd_per_million === undefined ? undefined : (weightedTokens * budget.usd_per_million) / 1e6;
}

/** `1.25M`. */
export function shortCount(count: number): string {
  return count.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

export const price = (usd: number): string => (usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`);

/** For people: `1.25M weighted tokens ($3.75)`. */
export function describeWeighted(weightedTokens: number, settings: Settings): string {
  const usd = dollars(weightedTokens, settings);
  return `${shortCount(weightedTokens)} weighted tokens${usd === undefined ? "" : ` (${price(usd)})`}`;
}

import { dollars, price, type Spent, shortCount, weighted } from "../agent/usage/usage.ts";
import { TOKEN_KINDS, type Tokens, tokensBy } from "../clients/tokens.ts";
import type { Settings } from "../settings/schema.ts";

/** Tokens as they are shown, in JSON too. `usd` is null without `budget.usd_per_million`. */
export type Cost = (Tokens & { weighted: number; usd: number | null }) | "unknown";

export function costOf({ tokens, unknown }: Spent, settings: Settings): Cost {
  if (unknown) return "unknown";
  const figure = weighted(tokens, settings);
  return { ...tokens, weighted: figure, usd: dollars(figure, settings) ?? null };
}

/** A sum is unknown if any part is, and has a price only if every part has. */
export function sumOf(costs: readonly Cost[]): Cost {
  const known = costs.filter((cost) => cost !== "unknown");
  if (known.length === 0 || known.length < costs.length) return "unknown";
  const sum = (part: keyof Exclude<Cost, "unknown">) => known.reduce((total, cost) => total + (cost[part] ?? 0), 0);
  return {
    ...tokensBy(sum),
    weighted: sum("weighted"),
    usd: known.some(({ usd }) => usd === null) ? null : sum("usd"),
  };
}

export const KIND_NAMES: Record<keyof Tokens, string> = {
  input: "Input",
  cache_write: "Cache write",
  cache_read: "Cache read",
  output: "Output",
};

/** `1.25M ($3.75)`, with `unit` after the count. */
export function shortCost(cost: Cost, unit = ""): string {
  if (cost === "unknown") return cost;
  return `${shortCount(cost.weighted)}${unit && ` ${unit}`}${cost.usd === null ? "" : ` (${price(cost.usd)})`}`;
}

/** `1.2K input, 40K cache write, 3.1M cache read, 9K output`. */
export function kindsOf(tokens: Tokens): string {
  return TOKEN_KINDS.map((kind) => `${shortCount(tokens[kind])} ${KIND_NAMES[kind].toLowerCase()}`).join(", ");
}

export const TOKEN_KINDS = ["input", "cache_write", "cache_read", "output"] as const;

/** The four kinds do not overlap: `input` is what was neither written to the cache nor read from it. */
export type Tokens = Record<(typeof TOKEN_KINDS)[number], number>;

export function tokensBy(count: (kind: keyof Tokens) => number): Tokens {
  return {
    input: count("input"),
    cache_write: count("cache_write"),
    cache_read: count("cache_read"),
    output: count("output"),
  };
}

export const NO_TOKENS = tokensBy(() => 0);

export const addTokens = (one: Tokens, other: Tokens): Tokens => tokensBy((kind) => one[kind] + other[kind]);

export const totalOf = (tokens: Tokens): number => TOKEN_KINDS.reduce((sum, kind) => sum + tokens[kind], 0);

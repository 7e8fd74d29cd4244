import { rules } from "@secretlint/secretlint-rule-preset-recommend";

export type Span = readonly [start: number, end: number];

/** As much of secretlint's contract as its rules use. Its own engine is asynchronous, and obeys comments in the text. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => unknown; report(found: { range: Span }): void },
    options: object,
  ): { file?(source: { content: string }): unknown };
}

/** Our own shapes hide less of the text around these kinds, and the last two do not look for tokens. */
const LEFT_OUT = /-(basicauth|database-connection-string|privatekey|gcp|filter-comments)$/;
const VENDORS = (rules as Rule[]).filter(({ meta }) => !LEFT_OUT.test(meta.id));

/** Where secretlint's rules find a vendor's token. */
export function spansOfVendors(content: string): Span[] {
  const spans: Span[] = [];
  const context = { createTranslator: () => () => "", report: ({ range }: { range: Span }) => void spans.push(range) };
  for (const rule of VENDORS) rule.create(context, {}).file?.({ content });
  return spans;
}

import { parse } from "jsonc-parser";
import type * as z from "zod/mini";

type Holder = Record<PropertyKey, unknown>;

/** What is sound in damaged JSON. Each faulty value is dropped, and then whatever cannot do without it. */
export function salvage<T>(text: string, schema: z.ZodMiniType<T>, empty: T): T {
  // This parser reads on past a fault, and closes what a cut left open.
  const value: unknown = parse(text);
  const isRecord = (each: unknown): each is Holder => isHolder(each) && !Array.isArray(each);
  for (;;) {
    const result = schema.safeParse(isRecord(empty) && isRecord(value) ? { ...empty, ...value } : value);
    if (result.success) return result.data;
    const faulty = new Map<Holder, Set<PropertyKey>>();
    for (const { path } of result.error.issues) {
      const place = deepestPresent(value, path);
      if (!place) return empty;
      faulty.set(place.holder, (faulty.get(place.holder) ?? new Set()).add(place.key));
    }
    for (const [holder, keys] of faulty) drop(holder, [...keys]);
  }
}

function deepestPresent(holder: unknown, path: PropertyKey[]): { holder: Holder; key: PropertyKey } | undefined {
  const [key, ...rest] = path;
  if (key === undefined || !isHolder(holder) || !Object.hasOwn(holder, key)) return undefined;
  return deepestPresent(holder[key], rest) ?? { holder, key };
}

function drop(holder: Holder, keys: PropertyKey[]): void {
  if (Array.isArray(holder)) for (const index of keys.map(Number).sort((a, b) => b - a)) holder.splice(index, 1);
  else for (const key of keys) delete holder[key];
}

function isHolder(value: unknown): value is Holder {
  return typeof value === "object" && value !== null;
}

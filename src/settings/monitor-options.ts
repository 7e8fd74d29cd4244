import type * as z from "zod/mini";

/** Loads the schema of each monitor that has options, by the monitor's name. */
export type OptionSchemas = Record<string, () => Promise<z.ZodMiniObject>>;

let registered: OptionSchemas | undefined;

/**
 * The CLI passes the bundled monitors' schemas down through here, once, so that the core names no monitor and every
 * reader of the settings judges them alike. Where nobody has, options under `monitors` go unchecked.
 */
export function registerOptionSchemas(schemas: OptionSchemas): void {
  registered = schemas;
}

export function optionSchemas(): OptionSchemas | undefined {
  return registered;
}

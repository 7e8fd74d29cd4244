import * as z from "zod/mini";
import { Fault } from "../system/fault.ts";
import { schemaFaults } from "./faults.ts";
import type { Settings } from "./schema.ts";

/** Gives an option the description that editors and the manual show. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

/** A monitor's options, with their defaults. */
export function optionsOf<Schema extends z.ZodMiniObject>(
  settings: Settings,
  name: string,
  schema: Schema,
): z.output<Schema> {
  const given = Object.entries(settings.monitors[name] ?? {}).filter(([key]) => key in schema.shape);
  const result = z.safeParse(schema, Object.fromEntries(given), { reportInput: true });
  if (result.success) return result.data;
  const faults = schemaFaults(result.error.issues, schema, ["monitors", name]);
  throw new Fault("unusable", `${faults.join("; ")}. Set it in opsbot.json, and commit.`);
}

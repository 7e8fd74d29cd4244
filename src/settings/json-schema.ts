import * as z from "zod/mini";
import type { MonitorSchemas } from "../system/git/repo.ts";
import { DESCRIPTIONS } from "./descriptions.ts";
import { CADENCE_DEFAULTS, monitorSchema, settingsSchema } from "./schema.ts";

type Node = z.core.JSONSchema.JSONSchema;

/** The JSON Schema of `opsbot.json`, by which editors complete and check it. */
export async function settingsJsonSchema(schemas: MonitorSchemas = {}): Promise<Node> {
  const convert = (schema: z.ZodMiniType) =>
    z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any" });
  const inner = (schema: z.ZodMiniType): Node => ({ ...convert(schema), $schema: undefined });
  const monitors: Record<string, Node> = {};
  for (const [name, load] of Object.entries(schemas)) monitors[name] = inner(monitorSchema(await load()));

  const root: Node = {
    title: "opsbot.json",
    ...convert(settingsSchema),
    required: ["name", "mark", "loop", "runtime"],
  };
  root.properties = {
    ...root.properties,
    monitors: { type: "object", properties: monitors, additionalProperties: inner(monitorSchema()) },
  };
  return annotated(root, []);
}

function annotated(node: Node, path: string[]): Node {
  const description = DESCRIPTIONS[path.join(".")] ?? node.description;
  const pace = path[0] === "cadence" ? Object.entries(CADENCE_DEFAULTS).find(([name]) => name === path[1]) : undefined;
  const described = { description, ...node, ...(pace && { default: pace[1] }) };
  if (!node.properties) return described;
  const properties = Object.entries(node.properties).map(
    ([key, child]) => [key, typeof child === "object" ? annotated(child, [...path, key]) : child] as const,
  );
  const comments = { "^(//|\\$schema$)": {} };
  return { ...described, default: undefined, properties: Object.fromEntries(properties), patternProperties: comments };
}

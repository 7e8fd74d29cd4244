import { join } from "node:path";
import * as z from "zod/mini";
import { Fault, messageOf, readCommitted, readText, schemaFaults } from "../../src/monitor-api.ts";
import type { Project } from "./results.ts";

export const CONFIG_FILE = ".overwatch.json";

const word = z.string().check(z.minLength(1));
const argv = z.array(z.string());
const pattern = z.pipe(
  z.string(),
  z.transform((source, context) => {
    try {
      return new RegExp(source);
    } catch (error) {
      context.issues.push({ code: "custom", message: messageOf(error), input: source });
      return z.NEVER;
    }
  }),
);

const command = {
  name: z.optional(word),
  baseline: z.optional(argv),
  argv: z.optional(argv.check(z.minLength(1))),
  summary: z.optional(pattern),
  failed: z.optional(pattern),
  timeout_seconds: z.optional(z.int().check(z.gte(1), z.lte(86_400))),
};
const override = z.strictObject({ ...command, enabled: z.optional(z.boolean()), folder: z.optional(word) });
const rule = z.strictObject({ tool: word, command: z.optional(pattern), checks: z.optional(z.array(word)) });
const gate = z.strictObject({
  protected_actions: z._default(z.array(rule), []),
  inherited: z._default(z.enum(["allow", "block"]), "allow"),
});
const schema = z.strictObject({
  $schema: z.optional(z.string()),
  enabled: z._default(z.boolean(), true),
  ...command,
  checks: z._default(z.record(z.string(), override), {}),
  gate: z.prefault(gate, {}),
});

export type Config = z.output<typeof schema>;
export type Override = z.output<typeof override>;

/** A bot's file is read as committed, so that an uncommitted edit cannot switch the gate off. */
export function readConfig({ root, bot }: Project): Config {
  const text = bot ? readCommitted(bot, CONFIG_FILE) : readText(join(root, CONFIG_FILE));
  const invalid = (cause: string) =>
    new Fault("unusable", `${CONFIG_FILE} is invalid: ${cause}. Correct it${bot ? " and commit" : ""}.`);
  let given: unknown;
  try {
    given = JSON.parse(text?.trim() || "{}");
  } catch (error) {
    throw invalid(messageOf(error));
  }
  const result = z.safeParse(schema, given, { reportInput: true });
  if (!result.success) throw invalid(schemaFaults(result.error.issues, schema, []).join("; "));
  return result.data;
}

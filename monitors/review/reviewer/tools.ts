import * as z from "zod/mini";
import { messageOf } from "../../../src/monitor-api.ts";
import { list, read, search } from "./files.ts";
import { diff, log } from "./history.ts";
import type { Project } from "./model.ts";

const MAX_OUTPUT = 16_000;
const path = z._default(z.string(), ".");

const TOOLS = [
  tool(
    "read",
    "Read a text file of the project, with line numbers. For the rest of a long one, give from_line.",
    z.object({ path: z.string(), from_line: z._default(z.int().check(z.gte(1)), 1) }),
    read,
  ),
  tool(
    "grep",
    "Find the lines that hold a text, in a file or under a folder. The text is literal, and case is ignored.",
    z.object({ text: z.string().check(z.minLength(1)), path }),
    search,
  ),
  tool("list", "List a folder of the project.", z.object({ path }), list),
  tool(
    "git_diff",
    "Show the changes from one commit to another, or with no `to`, to the working tree. Untracked files are not shown.",
    z.object({ from: z._default(z.string(), "HEAD"), to: z.optional(z.string()), path }),
    diff,
  ),
  tool(
    "git_log",
    "List the latest commits up to a ref, with the files that each changed.",
    z.object({ ref: z._default(z.string(), "HEAD"), path }),
    log,
  ),
];

export function toolDefinitions() {
  return TOOLS.map(({ name, description, schema }) => ({
    name,
    description,
    input_schema: { ...z.toJSONSchema(schema, { io: "input" }), type: "object" as const },
  }));
}

/** A bad call is the model's to correct, so it gets the reason and the review goes on. */
export function useTool(name: string, input: unknown, project: Project): { text: string; failed: boolean } {
  // Redacted first, since half a secret is no longer recognised.
  const shown = (text: string) => bounded(project.redact(text)) || "Nothing.";
  try {
    const found = TOOLS.find((each) => each.name === name);
    if (!found) throw new Error(`There is no tool ${name}.`);
    return { text: shown(found.run(input, project)), failed: false };
  } catch (error) {
    return { text: shown(messageOf(error)), failed: true };
  }
}

function tool<Schema extends z.ZodMiniObject>(
  name: string,
  description: string,
  schema: Schema,
  work: (input: z.output<Schema>, project: Project) => string,
) {
  const run = (input: unknown, project: Project) => {
    const parsed = z.safeParse(schema, input);
    if (parsed.success) return work(parsed.data, project);
    throw new Error(`Missing or wrong: ${parsed.error.issues.map((issue) => issue.path.join(".")).join(", ")}.`);
  };
  return { name, description, schema, run };
}

function bounded(text: string): string {
  if (text.length <= MAX_OUTPUT) return text;
  const kept = text.slice(0, MAX_OUTPUT).replace(/\p{Cs}$/u, "");
  return `${kept}\n[Cut: ${text.length - kept.length} more characters. Ask for less.]`;
}

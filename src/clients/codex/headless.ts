import * as z from "zod/mini";
import { parseJson } from "../../system/json.ts";
import { runChild } from "../../system/process/child.ts";
import { linesOf } from "../../system/text.ts";
import type { Headless, HeadlessRun } from "../client.ts";

// Codex has no one switch for its tools. These go through `-c`, since `--disable` refuses a name that it does not know.
const FEATURES =
  "hooks shell_tool unified_exec shell_snapshot view_image image_generation apps plugins browser_use computer_use multi_agent multi_agent_v2 goals sleep_tool tool_suggest memories unbounded_connection_retries";
const SEALED = [
  ...FEATURES.split(" ").map((name) => `features.${name}=false`),
  'web_search="disabled"',
  "agents.enabled=false",
  "skills.include_instructions=false",
  "notify=[]",
  "project_doc_max_bytes=0",
];

const serversSchema = z.array(z.object({ name: z.string() }));
const eventSchema = z.union([
  z.object({
    type: z.literal("item.completed"),
    item: z.object({ type: z.literal("agent_message"), text: z.string() }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.catch(z.object({ input_tokens: z.number(), output_tokens: z.number() }), {
      input_tokens: 0,
      output_tokens: 0,
    }),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export const headless: Headless = {
  async call(run) {
    const { instructions, prompt, model, effort } = run;
    const servers = (await mcpServers(run)).map((name) => `mcp_servers.${name}.enabled=false`);
    const config = [...SEALED, ...servers, ...(effort ? [`model_reasoning_effort="${effort}"`] : [])];
    const args = [
      ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"],
      config.flatMap((setting) => ["-c", setting]),
      model ? [`--model=${model}`] : [],
    ];
    return { args: [...args.flat(), "-"], input: `${instructions}\n\n${prompt}` };
  },

  read(stdout, model = "Codex's default") {
    const events = linesOf(stdout).flatMap((line) => eventSchema.safeParse(parseJson(line)).data ?? []);
    const end = events.findLast((event) => event.type !== "item.completed");
    if (!end) return undefined;
    if (end.type === "turn.failed") return { error: end.error.message };
    const text = events.findLast((event) => event.type === "item.completed")?.item.text ?? "";
    return { text, model, usage: { input: end.usage.input_tokens, output: end.usage.output_tokens } };
  },
};

/** The user's configuration is needed for their provider, and its servers can only be turned off by name. */
async function mcpServers({ program, cwd, env, timeout }: HeadlessRun): Promise<string[]> {
  const args = [...SEALED.flatMap((setting) => ["-c", setting]), "mcp", "list", "--json"];
  const { stdout } = await runChild(program, args, { cwd, env, timeout });
  return serversSchema.safeParse(parseJson(stdout)).data?.map(({ name }) => name) ?? [];
}

import * as z from "zod/mini";
import { parseJson } from "../../system/json.ts";
import type { Headless } from "../client.ts";

/** Not `--bare`, which would also leave out a subscription's login. */
const SEALED = [
  ["--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  ["--tools", ""],
  ["--settings", '{"disableAllHooks":true}'],
].flat();

/** Invisible, and enough to keep an `@` from starting a word. */
const JOINER = "\u2060";

const tokens = z.catch(z.number(), 0);
const resultSchema = z.object({
  is_error: z.optional(z.boolean()),
  result: z.string(),
  stop_reason: z.optional(z.unknown()),
  usage: z.optional(
    z.object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    }),
  ),
  modelUsage: z.optional(z.record(z.string(), z.unknown())),
});

export const headless: Headless = {
  async call({ instructions, prompt, model }) {
    const chosen = model ? [`--model=${model}`] : [];
    const args = ["-p", "--output-format", "json", ...SEALED, "--system-prompt", instructions, ...chosen];
    // Claude Code attaches the file that an `@path` in a prompt names, even with no tools.
    return { args, input: prompt.replace(/(?<![\w.])@(?=\S)/g, `${JOINER}@`) };
  },

  read(stdout, model) {
    // With `verbose` in the user's settings, it prints every message, and the result is the last.
    const last = [parseJson(stdout)].flat().at(-1);
    const { data } = resultSchema.safeParse(last);
    if (!data) return undefined;
    if (data.is_error) return { error: data.result };
    if (data.stop_reason === "max_tokens") return { error: "The answer was cut short (max_tokens)." };
    const { output_tokens: output = 0, ...inputs } = data.usage ?? {};
    const input = Object.values<number>(inputs).reduce((sum, each) => sum + each, 0);
    const used = Object.keys(data.modelUsage ?? {}).at(-1);
    return {
      text: data.result.replaceAll(JOINER, ""),
      model: used ?? model ?? "Claude Code's default",
      usage: { input, output },
    };
  },
};

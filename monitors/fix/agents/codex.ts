import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import type { AgentPlace } from "../contracts.ts";
import { Agent, type AgentOptions } from "./agent.ts";
import { ensureInstalled, putInHome, readLogin, runClient } from "./client.ts";

/** Codex's own sandbox cannot start inside ours. */
const UNATTENDED = [
  ["exec", "--json", "--ephemeral", "--dangerously-bypass-approvals-and-sandbox"],
  ["-c", "features.hooks=false", "-c", "features.unbounded_connection_retries=false"],
].flat();

const loginSchema = z.looseObject({ tokens: z.nullish(z.looseObject({})) });

/** OpenAI's Codex. */
export class Codex extends Agent {
  readonly #options: AgentOptions;

  constructor(options: AgentOptions = {}) {
    super();
    this.#options = options;
  }

  override async prepare(context: AgentPlace): Promise<void> {
    await ensureInstalled("codex", "@openai/codex", context);
    if (this.#key()) return;
    const path = join(process.env.CODEX_HOME || join(homedir(), ".codex"), "auth.json");
    const data = readLogin(context.sandbox, path, loginSchema);
    if (!data) return;
    // A refresh in the sandbox would spend the token that the user's own copy needs next.
    const tokens = data.tokens && { ...data.tokens, refresh_token: "" };
    await putInHome(context.sandbox, ".codex/auth.json", JSON.stringify({ ...data, tokens }));
  }

  executeAgent(instructions: string, context: AgentPlace): Promise<void> {
    const { model, timeoutSec } = this.#options;
    const key = this.#key();
    const url = process.env.OPENAI_BASE_URL;
    const args = [
      ...UNATTENDED,
      ...(url ? ["-c", `openai_base_url=${JSON.stringify(url)}`] : []),
      ...(model ? [`--model=${model}`] : []),
      "-",
    ];
    const env: Record<string, string> = key ? { CODEX_API_KEY: key } : {};
    return runClient("codex", args, { env, input: instructions, timeoutSec }, context);
  }

  #key(): string | undefined {
    return this.#options.apiKey || process.env.CODEX_API_KEY || process.env.OPENAI_API_KEY;
  }
}

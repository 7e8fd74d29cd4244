import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import type { AgentPlace } from "../contracts.ts";
import { hostVariables } from "../sandbox/variables.ts";
import { Agent, type AgentOptions } from "./agent.ts";
import { ensureInstalled, putInHome, readLogin, runClient } from "./client.ts";

const KEYS = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)$/;
const SETTINGS = /^(ANTHROPIC_(BASE_URL|CUSTOM_HEADERS|\w*MODEL)|CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC)$/;

/** The tools are allowed by name, because Claude Code refuses to bypass its permissions as root. */
const UNATTENDED = [
  ["-p", "--output-format", "json", "--no-session-persistence", "--strict-mcp-config"],
  ["--permission-mode", "dontAsk", "--allowedTools", "Bash,Read,Edit,Write,NotebookEdit,Glob,Grep,WebFetch,WebSearch"],
  // A bot's repository has hooks that would take this run for the bot's own agent.
  ["--settings", '{"disableAllHooks":true}'],
].flat();

const loginSchema = z.object({ claudeAiOauth: z.looseObject({}) });

/** Claude Code. */
export class Claude extends Agent {
  readonly #options: AgentOptions;

  constructor(options: AgentOptions = {}) {
    super();
    this.#options = options;
  }

  override async prepare(context: AgentPlace): Promise<void> {
    await ensureInstalled("claude", "@anthropic-ai/claude-code", context);
    if (Object.keys(this.#keys()).length > 0) return;
    const path = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), ".credentials.json");
    // The same file holds the tokens of MCP servers, and a forge may be one of them.
    const data = readLogin(context.sandbox, path, loginSchema);
    if (!data) return;
    // A refresh in the sandbox would spend the token that the user's own copy needs next.
    const claudeAiOauth = { ...data.claudeAiOauth, refreshToken: null };
    await putInHome(context.sandbox, ".claude/.credentials.json", JSON.stringify({ claudeAiOauth }));
  }

  executeAgent(instructions: string, context: AgentPlace): Promise<void> {
    const { model, timeoutSec } = this.#options;
    const env = { ...hostVariables(SETTINGS), ...this.#keys(), DISABLE_AUTOUPDATER: "1" };
    const args = [...UNATTENDED, ...(model ? [`--model=${model}`] : [])];
    return runClient("claude", args, { env, input: instructions, timeoutSec }, context);
  }

  #keys(): Record<string, string> {
    const { apiKey } = this.#options;
    return apiKey ? { ANTHROPIC_API_KEY: apiKey } : hostVariables(KEYS);
  }
}

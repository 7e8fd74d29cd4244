import type Anthropic from "@anthropic-ai/sdk";
import { duration, Fault, messageOf, oneLine, SECOND } from "../../../src/monitor-api.ts";
import type { Usage } from "../review.ts";
import type { Settings } from "../settings.ts";
import { type Ask, addUsage, NO_USAGE, type Project, type Question, smallModel } from "./model.ts";
import { toolDefinitions, useTool } from "./tools.ts";

const REVIEW_MODEL: Anthropic.Model = "claude-sonnet-5-6";
const SUMMARY_MODEL: Anthropic.Model = "claude-haiku-5-5";
const MAX_TOKENS = 16_000;
const MAX_CALLS_A_ROUND = 6;

type Send = (request: Anthropic.MessageStreamParams) => Promise<Anthropic.Message>;

/** Asks through the Anthropic API, where the reviewer has read-only tools. */
export async function askApi(settings: Settings): Promise<Ask> {
  const send = await connect(settings);
  const models = {
    review: settings.review_model ?? settings.anthropic.model ?? REVIEW_MODEL,
    summary: settings.summary_model ?? smallModel(settings) ?? SUMMARY_MODEL,
  };
  // The suffix is Claude Code's way to ask for a large context, and the API knows no model of that name.
  return (question) => converse(send, models[question.job].replace(/\[1m\]$/i, ""), question, settings.max_tool_rounds);
}

async function converse(send: Send, model: string, { instructions, prompt, project }: Question, rounds: number) {
  // Every round sends the session again, and the cache makes that cheap.
  const cached = project && rounds > 0 && { cache_control: { type: "ephemeral" as const } };
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: [{ type: "text", text: prompt, ...cached }] }];
  let usage = NO_USAGE;
  for (let round = 0; ; round++) {
    const tool_choice = { type: round < rounds ? "auto" : "none" } as const;
    const tools = project && rounds > 0 && { tools: toolDefinitions(), tool_choice };
    const message = await send({ model, max_tokens: MAX_TOKENS, system: instructions, messages, ...tools });
    usage = addUsage(usage, usageOf(message));
    if (message.stop_reason === "refusal") throw new Fault("unusable", `${model} declined to answer.`);
    if (message.stop_reason === "max_tokens" || message.stop_reason === "model_context_window_exceeded")
      throw new Fault("unusable", `The answer of ${model} was cut short (${message.stop_reason}).`);

    const calls = message.content.filter((block) => block.type === "tool_use");
    if (!project || calls.length === 0 || round >= rounds) {
      const text = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
      return { text, model: message.model, usage };
    }
    const results = calls.map((call, index) => resultOf(call, index, project));
    messages.push({ role: "assistant", content: message.content }, { role: "user", content: results });
  }
}

function resultOf(call: Anthropic.ToolUseBlock, index: number, project: Project): Anthropic.ToolResultBlockParam {
  const { text, failed } =
    index < MAX_CALLS_A_ROUND
      ? useTool(call.name, call.input, project)
      : { text: `At most ${MAX_CALLS_A_ROUND} calls are run at a time.`, failed: true };
  return { type: "tool_result", tool_use_id: call.id, content: text, is_error: failed };
}

function usageOf({ usage }: Anthropic.Message): Usage {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return { input: usage.input_tokens + cached, output: usage.output_tokens };
}

async function connect({ anthropic: { apiKey, authToken, baseURL }, timeout_seconds }: Settings): Promise<Send> {
  const credential = apiKey ?? authToken;
  if (!credential) {
    const next = "Set one, or set OVERWATCH_BACKEND to claude_exec or codex_exec to use a client's login.";
    throw new Fault("unusable", `The api backend needs ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN. ${next}`);
  }
  if (baseURL && !(/^https?:\/\//i.test(baseURL) && URL.canParse(baseURL))) {
    throw new Fault("unusable", "ANTHROPIC_BASE_URL must be a URL that starts with https:// or http://.");
  }
  const { Anthropic: Sdk } = await import("@anthropic-ai/sdk");
  const timeout = timeout_seconds * SECOND;
  // The SDK looks in the process's own environment for whatever is not null.
  const login = apiKey ? { apiKey, authToken: null } : { apiKey: null, authToken };
  const client = new Sdk({ ...login, baseURL: baseURL ?? null, timeout, logLevel: "off", openTelemetry: false });

  return async (request) => {
    // The SDK's own limit ends with the headers, and starts again with each retry.
    const signal = AbortSignal.timeout(timeout);
    try {
      return await client.messages.stream(request, { signal }).finalMessage();
    } catch (error) {
      const cause = signal.aborted ? `no answer within ${duration(timeout)}` : messageOf(error);
      const said = oneLine(cause.replaceAll(credential, "[credential]"));
      throw new Fault("unusable", `Asking ${request.model} at ${new URL(client.baseURL).host} failed: ${said}`);
    }
  };
}

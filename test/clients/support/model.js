import { once } from "node:events";
import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";

const DONE = { text: "Done." };

/**
 * A scripted model on loopback, for Claude Code's Messages API and Codex's Responses API. Each request of the main
 * conversation takes the next of `steps`, and when they run out, `otherwise`.
 *
 * A step is `{text}`, `{command}` (a shell call), `{tool, input}`, `{status, headers}` (an HTTP error), or a function that
 * chooses one from what the model has just been told, and the request. It is held back until its `after` promise resolves. An
 * `unfinished` text is streamed, and never ends. A `full` step reports a full context, so the client compacts next.
 * Any other reports its `tokens` of input, or 10.
 */
export async function startModel(otherwise = () => DONE) {
  const steps = [];
  /** The body of each request that took a step. */
  const requests = [];
  let serial = 0;

  function choose(body) {
    const news = newsOf(body);
    // A request with no tools asks for a title, or in Codex for a compaction's summary.
    if (!body.tools?.length || news.text.includes("detailed summary")) return DONE;
    requests.push(body);
    const step = steps.shift() ?? otherwise;
    return typeof step === "function" ? step(news, body) : step;
  }

  async function respond(request, response) {
    const api = APIS[request.url.split("?")[0]];
    if (!api) return response.writeHead(404).end();
    const body = JSON.parse(await bodyOf(request));
    const step = choose(body);
    await step.after;
    if (step.status) {
      const error = { type: "error", error: { message: "Scripted failure", ...errorOf(step, body) } };
      return response
        .writeHead(step.status, { "content-type": "application/json", ...step.headers })
        .end(JSON.stringify(error));
    }
    const events = api(step, ++serial, body).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream", "request-id": `req_${serial}` });
    if (!step.unfinished) return response.end(events.join(""));
    return response.write(events.slice(0, events.findIndex((event) => event.includes('"delta"')) + 1).join(""));
  }

  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, steps, requests, close };
}

/** What a request holds after the model's last words: its `text`, and the `result` of a tool call if there is one. */
export function newsOf({ messages, input }) {
  const entries = messages ?? input;
  const spoke = entries.findLastIndex(({ role, type }) => role === "assistant" || type === "function_call");
  const blocks = entries.slice(spoke + 1).flatMap((entry) => entry.content ?? entry);
  const result = blocks.find(({ type }) => type === "tool_result" || type === "function_call_output");
  return { text: textOf(blocks), result: result && textOf(result) };
}

function textOf(part = "") {
  if (typeof part === "string") return part;
  return Array.isArray(part) ? part.map(textOf).join("\n") : textOf(part.text ?? part.content ?? part.output);
}

/** `resets` is when a usage limit ends, in milliseconds. */
function errorOf({ status, resets }, { messages }) {
  if (messages) return { type: { 401: "authentication_error", 429: "rate_limit_error" }[status] ?? "api_error" };
  if (status === 429) return { type: "usage_limit_reached", resets_at: resets && Math.ceil(resets / 1000) };
  return status === 401 ? { type: "invalid_request_error", code: "invalid_api_key" } : { type: "api_error" };
}

export const APIS = {
  "/v1/messages"(
    { text, stop, full, tokens = full ? 990_000 : 10, command, tool = command && "Bash", input = { command } },
    serial,
    { model },
  ) {
    const usage = { input_tokens: tokens, output_tokens: 1 };
    const [content_block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${serial}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    const message = { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: stop ?? (tool ? "tool_use" : "end_turn") }, usage },
      { type: "message_stop" },
    ];
  },

  "/v1/responses"(
    { text, full, tokens = full ? 990_000 : 10, command, tool = command && "exec_command", input = { cmd: command } },
    serial,
  ) {
    const item = tool
      ? { type: "function_call", call_id: `call_${serial}`, name: tool, arguments: JSON.stringify(input) }
      : { type: "message", id: `msg_${serial}`, role: "assistant", content: [{ type: "output_text", text }] };
    const id = `resp_${serial}`;
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    return [
      { type: "response.created", response: { id } },
      ...(tool
        ? []
        : [
            { type: "response.output_item.added", item: { ...item, content: [] } },
            { type: "response.output_text.delta", delta: text },
          ]),
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

import { once } from "node:events";
import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";

/**
 * A scripted model on loopback, for Claude Code's Messages API and Codex's Responses API. Each request of the main
 * conversation takes the next of `steps`, or answers "Done.". A step is `{text}`, `{command}` (a shell call), `{tool,
 * input}` or `{status}` (an HTTP error), and is held back until its `after` promise resolves. An `unfinished` text
 * is streamed, and never ends.
 */
export async function startModel() {
  const steps = [];
  /** The body of each request that took a step. */
  const requests = [];
  let serial = 0;

  async function respond(request, response) {
    const api = APIS[request.url.split("?")[0]];
    if (!api) return response.writeHead(404).end();
    const body = JSON.parse(await bodyOf(request));
    // A request with no tools asks for a title.
    const step = (body.tools?.length && requests.push(body) && steps.shift()) || { text: "Done." };
    await step.after;
    if (step.status) {
      const error = { type: "error", error: { type: "api_error", message: "Scripted failure" } };
      return response.writeHead(step.status, { "content-type": "application/json" }).end(JSON.stringify(error));
    }
    const events = api(step, ++serial, body).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (!step.unfinished) return response.end(events.join(""));
    return response.write(events.slice(0, events.findIndex((event) => event.includes('"delta"')) + 1).join(""));
  }

  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, steps, requests, close };
}

const APIS = {
  "/v1/messages"({ text, command, tool = command && "Bash", input = { command } }, serial, { model }) {
    const usage = { input_tokens: 10, output_tokens: 1 };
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
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },

  "/v1/responses"({ text, command, tool = command && "exec_command", input = { cmd: command } }, serial) {
    const item = tool
      ? { type: "function_call", call_id: `call_${serial}`, name: tool, arguments: JSON.stringify(input) }
      : { type: "message", id: `msg_${serial}`, role: "assistant", content: [{ type: "output_text", text }] };
    const id = `resp_${serial}`;
    const usage = { input_tokens: 10, output_tokens: 1, total_tokens: 11 };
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

import { once } from "node:events";
import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";
import { APIS } from "../clients/support/model.js";

export const CLEAN = { verdict: "clean", summary: "The work does what was asked.", findings: [], fixed: [] };
export const FINDING = {
  severity: "high",
  place: "sum.js:1",
  evidence: "It subtracts, and the user asked for a sum.",
  fix: "Add the numbers.",
};
export const FINDINGS = { verdict: "findings", summary: "The sum is wrong.", findings: [FINDING], fixed: [] };
export const SUMMARY = "The user asked for a sum.";

/** Whether the body of a request is for a `review`, a `summary` or something `other`, such as a session's own turn. */
export function jobOf(body) {
  const text = JSON.stringify(body);
  if (text.includes("You are an independent reviewer of a session")) return "review";
  return text.includes("You keep the running summary of a session") ? "summary" : "other";
}

/**
 * A scripted reviewer and summariser on loopback, for all three backends. Each request for a review takes the next of
 * `steps`, and when they run out, `otherwise`. A step is an opinion, `{text}`, `{tool, input}` or `{status}` (an HTTP
 * error), and is held back until its `after` promise resolves. Every answer counts 10 tokens in and 1 out.
 *
 * A headless client reaches the model that the session under review does. Give that model's URL as `session` and point
 * the client here: what is neither a review nor a summary is passed on to it, and is not among the `requests`.
 */
export async function startReviewer({ otherwise = FINDINGS, session = "" } = {}) {
  const steps = [];
  /** Each as `{job, path, headers, body, text}`, where `text` is the body as it was sent. */
  const requests = [];

  async function respond(request, response) {
    const path = request.url.split("?")[0];
    if (!APIS[path]) return response.writeHead(404).end();
    const text = await bodyOf(request);
    const body = JSON.parse(text);
    const job = jobOf(body);
    if (job === "other" && session) {
      const passed = await fetch(session + request.url, { method: "POST", body: text });
      return response
        .writeHead(passed.status, { "content-type": passed.headers.get("content-type") })
        .end(await passed.text());
    }
    const serial = requests.push({ job, path, headers: request.headers, body, text });
    const { after, ...step } = job === "review" ? (steps.shift() ?? otherwise) : { text: SUMMARY };
    await after;
    if (step.status) {
      const error = { type: "error", error: { type: "api_error", message: step.text ?? "Scripted failure" } };
      const headers = { "content-type": "application/json", "retry-after-ms": "1" };
      return response.writeHead(step.status, headers).end(JSON.stringify(error));
    }
    const events = APIS[path](step.verdict ? { text: JSON.stringify(step) } : step, serial, body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  }

  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  /** The variables that send the `api` backend here. */
  const env = { ANTHROPIC_API_KEY: "dummy-key-for-a-scripted-reviewer", ANTHROPIC_BASE_URL: url };
  return { url, env, steps, requests, close };
}

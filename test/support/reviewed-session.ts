import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A Claude Code transcript that grows by the turn. */
export function makeSession(folder, cwd, session) {
  const transcript = join(folder, `${session}.jsonl`);
  let rows = 0;
  const row = (type, content) => {
    const line = { type, sessionId: session, cwd, uuid: `row-${++rows}`, message: { role: type, content } };
    appendFileSync(transcript, `${JSON.stringify(line)}\n`);
  };
  const talk = (turns) => {
    for (let turn = 0; turn < turns; turn++) {
      row("user", `Write paragraph ${rows}.`);
      row("assistant", [{ type: "text", text: "Written." }]);
    }
  };
  talk(1);
  return { source: { client: "claude" as const, session, transcript }, talk, row };
}

/** An Anthropic API on loopback that has one finding for every review, or refuses while `down` is set. */
export async function serveReviewer() {
  const reviewer = { requests: 0, down: false, env: {} };
  const server = createServer((request, response) => {
    const finding = { severity: "low", place: "a.md", evidence: `Slip ${++reviewer.requests}.`, fix: "Mend it." };
    const text = JSON.stringify({ verdict: "findings", summary: "One slip.", findings: [finding] });
    const usage = { input_tokens: 100, output_tokens: 10 };
    const events = [
      { type: "message_start", message: { role: "assistant", model: "scripted", content: [], usage } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text } },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
      { type: "message_stop" },
    ];
    request.resume().on("end", () => {
      if (reviewer.down) return void response.writeHead(401).end("no such key");
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  reviewer.env = { ANTHROPIC_API_KEY: "scripted-key", ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}` };
  return reviewer;
}

import type { IncomingMessage } from "node:http";
import type { Answer, Request } from "./service.ts";

const MAX_ANSWER = 256 << 10;

/** One POST within `limit`. */
export async function post(request: Request, limit: number): Promise<Answer> {
  return readAnswer(await openRequest(request, AbortSignal.timeout(Math.max(1, Math.ceil(limit)))));
}

/** A POST, or without a body a GET. It is not `fetch`, which refuses some ports, and quotes the URL in its errors. */
export async function openRequest(
  { url, headers, body }: Pick<Request, "url"> & Partial<Request>,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const [type, payload] =
    typeof body === "object" ? ["application/json", JSON.stringify(body)] : ["text/plain; charset=utf-8", body];
  const options = {
    method: payload === undefined ? "GET" : "POST",
    agent: false,
    headers: { ...(payload !== undefined && { "content-type": type }), "user-agent": "opsbot-core", ...headers },
    signal,
  };
  return new Promise((resolve, reject) => {
    request(url, options, resolve).on("error", reject).end(payload);
  });
}

/** Stops reading after `longest` characters. */
export async function readAnswer(response: IncomingMessage, longest = MAX_ANSWER): Promise<Answer> {
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) {
    text += chunk;
    if (text.length > longest) break;
  }
  return { status: response.statusCode ?? 0, body: text, retryAfter: response.headers["retry-after"] };
}

import type { IncomingMessage } from "node:http";
import type { Answer, Request } from "./service.ts";

const MAX_ANSWER = 256 << 10;

/** One POST within `limit`. It is not `fetch`, which refuses some ports, and quotes the URL in its errors. */
export async function post({ url, headers, body }: Request, limit: number): Promise<Answer> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const [type, payload] =
    typeof body === "string" ? ["text/plain; charset=utf-8", body] : ["application/json", JSON.stringify(body)];
  const options = {
    method: "POST",
    agent: false,
    headers: { "content-type": type, "user-agent": "opsbot-core", ...headers },
    signal: AbortSignal.timeout(Math.max(1, Math.ceil(limit))),
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve).on("error", reject).end(payload);
  });
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) {
    text += chunk;
    if (text.length > MAX_ANSWER) break;
  }
  return { status: response.statusCode ?? 0, body: text, retryAfter: response.headers["retry-after"] };
}

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const SECRET = "s3cr3t-token";

const holds = (condition, rule) => {
  if (!condition) throw new Error(rule);
};

/** Each service's documented rules. They give the text as a reader would see it, and the receipt. */
const RULES = {
  slack({ json }) {
    holds(json.text.length <= 4000, "too_long");
    holds(json.mrkdwn === false && json.parse === "none" && !json.link_names, "markup");
    holds(!/[<>]|&(?!amp;|lt;|gt;)/.test(json.text), "bad_escape");
    return [json.text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"), "ok"];
  },
  discord({ json, url, headers }) {
    holds(json.content.length <= 2000, "too_long");
    holds(json.allowed_mentions.parse.length === 0, "mentions");
    holds(url.searchParams.get("wait") === "true", "unconfirmed");
    holds(url.pathname === `/api/v10/webhooks/1/${SECRET}`, "old_version");
    holds(/^DiscordBot \(\S+, \S+\)/.test(headers["user-agent"]), "blocked");
    const [before, block, after, ...more] = json.content.split("```");
    holds(before === "" && after === "" && more.length === 0, "markup");
    return [block.slice(1, -1).replaceAll("\u200b", ""), '{"id":"1"}'];
  },
  telegram({ json, url }) {
    holds(url.pathname === `/bot1:${SECRET}/sendMessage` && json.chat_id, "not_found");
    holds(json.text.length >= 1 && json.text.length <= 4096, "too_long");
    const [{ type, offset, length }] = json.entities;
    holds(!json.parse_mode && type === "pre" && offset === 0 && length === json.text.length, "markup");
    return [json.text, '{"ok":true,"result":{}}'];
  },
  ntfy({ body, headers }) {
    holds(Buffer.byteLength(body) < 4096, "attachment");
    holds(!headers["x-markdown"] && !headers["content-type"].includes("markdown"), "markup");
    return [body, '{"id":"a","event":"message"}'];
  },
  webhook: ({ json }) => [json.text, ""],
};

/** A loopback chat service. `answers` come first, as `[status, body, headers]` or "hang"; then its rules apply. */
export async function chatServer(kind, answers: unknown[] = []) {
  const requests = [];
  const serve = async (request, response) => {
    const { headers } = request;
    const body = await text(request);
    const seen = { url: new URL(request.url, "http://x"), headers, body, at: performance.now(), json: {}, shown: "" };
    requests.push(seen);
    const answer = answers.shift();
    if (answer === "hang") return;
    if (answer) return void response.writeHead(answer[0], answer[2]).end(answer[1]);
    try {
      if (headers["content-type"] === "application/json") seen.json = JSON.parse(body);
      const [shown, receipt] = RULES[kind](seen);
      holds(!/[\p{Cs}\ufffd]/u.test(shown), "broken_character");
      seen.shown = shown;
      response.end(receipt);
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: error.message }));
    }
  };
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const base = `http://127.0.0.1:${server.address().port}`;
  const url = `${base}/hook/${SECRET}`;
  const variables = {
    slack: { SLACK_WEBHOOK_URL: url },
    discord: { DISCORD_WEBHOOK_URL: `${base}/api/webhooks/1/${SECRET}?thread_id=7` },
    telegram: {
      TELEGRAM_API_URL: `${base}/`,
      TELEGRAM_BOT_TOKEN: `1:${SECRET}`,
      TELEGRAM_CHAT_ID: "-5",
      TELEGRAM_THREAD_ID: "7",
    },
    ntfy: { NTFY_URL: url, NTFY_TOKEN: "tk_bearer" },
    webhook: { WEBHOOK_URL: url, WEBHOOK_TOKEN: "tk_bearer" },
  }[kind];
  return { base, requests, variables, close };
}

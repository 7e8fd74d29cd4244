import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Asked {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  /** The query and the body together, whether that is JSON or a form. */
  fields: Record<string, unknown>;
  at: number;
  /** Aborts when the caller hangs up. */
  gone: AbortSignal;
  status?: number;
}

/** A body that is not a string is sent as JSON. */
export type Answer = [status: number, body: unknown, headers?: Record<string, string>];

/** One of the bot's messages, as a reader sees it. */
export interface Shown {
  id: string;
  text: string;
  conversation: string;
  thread?: string;
  /** The texts that its buttons send. */
  choices?: string[];
}

/** What the bot has sent: `shown` gives the texts, and `messages` says where each went too. */
export const readers = (sent: Shown[]) => ({ shown: () => sent.map(({ text }) => text), messages: () => [...sent] });

/** Thrown by a service's rules, to answer at once. */
export class Refusal extends Error {
  readonly answer: Answer;

  constructor(...answer: Answer) {
    super(JSON.stringify(answer));
    this.answer = answer;
  }
}

function fieldsIn(url: URL, body: string, type = "") {
  const sent = type.startsWith("application/json") ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
  return { ...Object.fromEntries(url.searchParams), ...sent };
}

/** Serves `rules` on loopback until the test ends. */
export async function serve(rules: (asked: Asked) => Answer | Promise<Answer>, onFinished = onTestFinished) {
  const requests: Asked[] = [];
  const planned: { path: RegExp; answer: Answer | "hang" }[] = [];
  const answerTo = async (asked: Asked, body: string): Promise<Answer | "hang"> => {
    try {
      asked.fields = fieldsIn(asked.url, body, asked.headers["content-type"]);
      const index = planned.findIndex(({ path }) => path.test(asked.url.pathname));
      return index < 0 ? await rules(asked) : planned.splice(index, 1)[0].answer;
    } catch (error) {
      return error instanceof Refusal ? error.answer : [400, { error: String(error) }];
    }
  };
  const respond = async (request, response) => {
    const { method, headers } = request;
    const caller = new AbortController();
    response.on("close", () => caller.abort());
    const url = new URL(request.url, "http://x");
    const asked: Asked = { method, url, headers, fields: {}, at: Date.now(), gone: caller.signal };
    const sent = await text(request);
    requests.push(asked);
    const answer = await answerTo(asked, sent);
    if (answer === "hang") return;
    const [status, body, more] = answer;
    asked.status = status;
    response.writeHead(status, more).end(typeof body === "string" ? body : JSON.stringify(body));
  };
  // A caller that is killed in the middle of its request gets no answer.
  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onFinished(close);
  return {
    base: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** The next requests whose path matches get these answers, one each, in place of the service's own. */
    answerNext: (path: RegExp, ...answers: (Answer | "hang")[]) =>
      void planned.push(...answers.map((answer) => ({ path, answer }))),
    close,
  };
}

/** A rate limit. Each call counts one request, and gives the seconds to wait if that was one too many. */
export function allowance(most: number, period: number) {
  const taken = new Map<string, number[]>();
  return (key: string): number | undefined => {
    const now = Date.now();
    const recent = (taken.get(key) ?? []).filter((at) => at > now - period);
    if (recent.length >= most) return (recent[0] + period - now) / 1000;
    taken.set(key, [...recent, now]);
  };
}

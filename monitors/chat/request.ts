import type { IncomingMessage } from "node:http";
import type * as z from "zod/mini";
import {
  codeOf,
  duration,
  openRequest,
  parseJson,
  readAnswer,
  reasonIn,
  SECOND,
  waitAskedIn,
} from "../../src/monitor-api.ts";
import { ReadFailure } from "./source.ts";

/** A full page of the longest messages, with every character escaped, is well below this. */
const MAX_PAGE = 32 << 20;

interface Request {
  /** The service's name, for errors. */
  title: string;
  url: URL;
  headers?: Record<string, string>;
  /** With one, the request is a POST. */
  body?: object;
  signal: AbortSignal;
  /** How long the service may send nothing. */
  silence?: number;
}

/** The service's JSON answer. Anything else, or any status but 2xx, is a `ReadFailure`. */
export async function requestJson<T>(request: Request, schema: z.ZodMiniType<T>): Promise<T> {
  let text = "";
  for await (const chunk of chunksOf(request)) text = withinLimit(request, text + chunk);
  return parse(request, text, schema);
}

/** The same for an answer that goes on, with a JSON value on each line. */
export async function* requestLines<T>(request: Request, schema: z.ZodMiniType<T>): AsyncIterable<T> {
  let rest = "";
  for await (const chunk of chunksOf(request)) {
    const lines = withinLimit(request, rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield parse(request, line, schema);
  }
  if (rest) yield parse(request, rest, schema);
}

async function* chunksOf({ title, signal, silence = 20 * SECOND, ...request }: Request): AsyncIterable<string> {
  const ended = new AbortController();
  const end = () => ended.abort();
  let timer = setTimeout(end, silence);
  // AbortSignal.any would keep something of every request for as long as `signal` lives.
  signal.addEventListener("abort", end);
  try {
    signal.throwIfAborted();
    const response = await openRequest(request, ended.signal);
    await requireSuccess(title, response);
    for await (const chunk of response.setEncoding("utf8")) {
      clearTimeout(timer);
      yield chunk;
      timer = setTimeout(end, silence);
    }
  } catch (error) {
    if (error instanceof ReadFailure) throw error;
    const cause = ended.signal.aborted ? `no answer within ${duration(silence)}` : codeOf(error);
    throw new ReadFailure("passing", `Cannot reach ${title}: ${cause ?? "the request failed"}`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  }
}

async function requireSuccess(title: string, response: IncomingMessage): Promise<void> {
  const status = response.statusCode ?? 0;
  if (status < 300) return;
  const answer = await readAnswer(response);
  const reason = status < 400 ? "a redirect, which is never followed" : reasonIn(answer);
  const said = `${title} answered ${status}${reason ? ` (${reason})` : ""}`;
  const passes = status >= 500 || [408, 425, 429].includes(status);
  throw new ReadFailure(passes ? "passing" : "refused", said, waitAskedIn(answer, Date.now()));
}

function parse<T>({ title }: Request, text: string, schema: z.ZodMiniType<T>): T {
  const parsed = schema.safeParse(parseJson(text));
  if (parsed.success) return parsed.data;
  throw new ReadFailure("passing", `${title} gave an answer of an unknown form, as a proxy's login page would be`);
}

function withinLimit({ title }: Request, text: string): string {
  if (text.length > MAX_PAGE) throw new ReadFailure("passing", `${title} gave an answer of over 32 MiB`);
  return text;
}

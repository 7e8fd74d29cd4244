import * as z from "zod/mini";
import { messageOf } from "../../../src/monitor-api.ts";
import type { Address } from "./address.ts";

const LONGEST_QUOTE = 400;

/** It keeps nothing of the request, whose headers hold the token. */
export class ForgeError extends Error {
  /** None when no usable reply came. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }

  /** Asking again may help. */
  get passing(): boolean {
    return this.status === undefined || this.status >= 500;
  }
}

const Answered = z.object({
  response: z.object({ status: z.number(), headers: z.record(z.string(), z.string()) }),
});

/** Turns what Octokit threw into an error that a user can act on. */
export function refusalOf(error: unknown, asked: string, { forge, repo, token, noToken }: Address): ForgeError {
  const quote = messageOf(error)
    .replaceAll(token() ?? "[token]", "[token]")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, LONGEST_QUOTE);
  const response = Answered.safeParse(error).data?.response;
  if (!response) return new ForgeError(`${forge} did not answer ${asked}: ${quote}`);
  const said = `${forge} answered ${response.status} to ${asked}: ${quote || "no reason given"}`;
  const advice = !token() && response.status < 500 ? noToken : adviceOn(response, quote, repo);
  return new ForgeError(advice ? `${said} (${advice})` : said, response.status);
}

function adviceOn({ status, headers }: z.infer<typeof Answered>["response"], quote: string, repo: string) {
  const reset = new Date(Number(headers["x-ratelimit-reset"]) * 1000).toJSON();
  if (headers["x-ratelimit-remaining"] === "0" && reset) return `the rate limit ends at ${reset}`;
  if (status === 429 || /rate limit/i.test(quote)) return "try again later";
  if (status === 401) return "the token is wrong or has expired";
  if (status === 403) return `check what the token may do in ${repo}`;
  return status === 404 ? `it does not exist, or the token cannot see ${repo}` : undefined;
}

import { Octokit } from "@octokit/core";
import { throttling } from "@octokit/plugin-throttling";
import * as z from "zod/mini";
import { withRetries } from "../../../src/monitor-api.ts";
import { type Address, requireToken } from "./address.ts";
import { ForgeError, refusalOf } from "./refusal.ts";

const REQUEST_LIMIT_MS = 60_000;
const RETRY_PAUSES_MS = [250, 2000];
const RATE_LIMIT = { longestWaitSec: 300, waits: 3 };

/** A method and a path, such as `GET /repos/{owner}/{repo}`. The owner and the name are filled in. */
type Route = `${"GET" | "POST" | "PATCH"} /${string}`;
type Values = Record<string, unknown>;

/** One repository's REST API. Gitea's is close enough to GitHub's for Octokit to carry both. */
export class Api {
  readonly address: Address;
  readonly #octokit: Octokit;

  constructor(address: Address, baseUrl: string) {
    this.address = address;
    this.#octokit = new (Octokit.plugin(throttling))({
      baseUrl,
      userAgent: "opsbot-core",
      request: { fetch: fetchInTime, log: { warn() {} } },
      throttle:
        address.forge === "GitHub"
          ? { id: baseUrl, onRateLimit: worthWaiting, onSecondaryRateLimit: worthWaiting }
          : { enabled: false },
    });
  }

  /** Asks again after a server's or the network's failure, so it is only for what may be done twice. */
  async call<T>(route: Route, values: Values, shape: z.ZodMiniType<T>): Promise<T> {
    return (await retrying(() => this.#send(route, values, shape))).data;
  }

  /** As `call`, but gives nothing for what does not exist. */
  find<T>(route: Route, values: Values, shape: z.ZodMiniType<T>): Promise<T | undefined> {
    return this.call(route, values, shape).catch((error: unknown) => {
      if (error instanceof ForgeError && error.status === 404) return undefined;
      throw error;
    });
  }

  /** For what may have been done although its reply was lost. A rate limit is still waited out: nothing was done. */
  async callOnce<T>(route: Route, values: Values, shape: z.ZodMiniType<T>): Promise<T> {
    return (await this.#send(route, values, shape)).data;
  }

  /** Every page, or those up to the item that is `enough`. */
  async list<T extends { id: number }>(
    route: Route,
    values: Values,
    shape: z.ZodMiniType<T>,
    enough?: (item: T) => boolean,
  ): Promise<T[]> {
    const size = this.address.forge === "GitHub" ? { per_page: 100 } : { limit: 50 };
    // By id, since an item that is added meanwhile pushes another onto the next page.
    const items = new Map<number, T>();
    // Octokit's own paging takes a reply that broke off for an empty list, and some of Gitea's lists have no links.
    for (let page = 1; ; page++) {
      const { data, headers } = await retrying(() => this.#send(route, { ...values, ...size, page }, z.array(shape)));
      const before = items.size;
      for (const item of data) items.set(item.id, item);
      const more = headers.link?.includes('rel="next"') || items.size < Number(headers["x-total-count"]);
      if (!more || items.size === before || (enough && data.some(enough))) return [...items.values()];
    }
  }

  async #send<T>(route: string, values: Values, shape: z.ZodMiniType<T>) {
    const [owner, repo] = this.address.repo.split("/");
    if (!route.startsWith("GET ")) requireToken(this.address);
    const token = this.address.token();
    const headers = token ? { authorization: `token ${token}` } : {};
    const parameters = { ...(route.includes("{owner}") && { owner, repo }), ...values, headers };
    const { method, url } = this.#octokit.request.endpoint(route, parameters);
    const asked = `${method} ${url.split("?")[0]}`;
    const response = await this.#octokit.request(route, parameters).catch((error: unknown) => {
      throw refusalOf(error, asked, this.address);
    });
    const parsed = shape.safeParse(response.data);
    if (parsed.success) return { data: parsed.data, headers: response.headers };
    const where = parsed.error.issues[0]?.path.join(".") || "its start";
    throw new ForgeError(`The reply to ${asked} broke off or is not ${this.address.forge}'s: it differs at ${where}.`);
  }
}

function fetchInTime(url: string, options: RequestInit): Promise<Response> {
  return fetch(url, { ...options, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });
}

function worthWaiting(seconds: number, _request: unknown, _octokit: unknown, waited: number): boolean {
  return seconds <= RATE_LIMIT.longestWaitSec && waited < RATE_LIMIT.waits;
}

function retrying<T>(send: () => Promise<T>): Promise<T> {
  return withRetries(send, ({ error }, retries) =>
    error instanceof ForgeError && error.passing ? RETRY_PAUSES_MS[retries] : undefined,
  );
}

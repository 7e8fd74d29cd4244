import * as z from "zod/mini";
import { fit, messageOf, oneLine, parseJson, post, withRetries } from "../../../src/monitor-api.ts";
import { Notification, type NotificationOptions } from "./notification.ts";

export interface SlackOptions extends NotificationOptions {
  /** A bot token with the scope `chat:write`. */
  auth: { token: string | undefined };
  channel: string;
  /** By default `https://slack.com/api`. */
  baseUrl?: string;
}

const MAX_LENGTH = 4000;
const MAX_WAIT_SECONDS = 30;
const RETRIES = 2;

const thread = z.object({ ts: z.string() });
const receipt = z.object({ ok: z.literal(true), ts: z.string() });
const refusal = z.object({ error: z.string() });

/** Posts to a channel. Later messages about a pull request are replies to the first. */
export class Slack extends Notification {
  override readonly key: string;
  readonly #options: SlackOptions;

  constructor(options: SlackOptions) {
    super(options);
    if (!options.channel) throw new Error("Slack needs a channel.");
    this.key = `slack:${options.channel}`;
    this.#options = options;
  }

  async send(text: string, state?: unknown): Promise<{ ts: string }> {
    const parent = thread.safeParse(state).data;
    const { status, body } = await this.#post({
      channel: this.#options.channel,
      text: escapeMarkup(fit(text, (part) => escapeMarkup(part).length <= MAX_LENGTH)),
      thread_ts: parent?.ts,
      unfurl_links: false,
    });
    // Slack refuses with a 200 too.
    const { data: sent } = receipt.safeParse(parseJson(body));
    if (sent) return parent ?? { ts: sent.ts };
    const cause = refusal.safeParse(parseJson(body)).data?.error ?? `HTTP ${status} with no receipt`;
    throw new Error(`Slack did not take the message for ${this.#options.channel}: ${oneLine(cause)}`);
  }

  async #post(body: object) {
    const { auth, baseUrl = "https://slack.com/api" } = this.#options;
    const token = auth?.token?.trim();
    if (!token) throw new Error("Slack has no token: auth.token is empty.");
    const url = new URL(`${baseUrl.replace(/\/+$/, "")}/chat.postMessage`);
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json; charset=utf-8" };
    return withRetries(
      () => post({ url, headers, body }, 15_000),
      ({ value: answer }, retries) => {
        const seconds = Number(answer?.retryAfter ?? 1);
        return answer?.status === 429 && retries < RETRIES && seconds <= MAX_WAIT_SECONDS ? seconds * 1000 : undefined;
      },
    ).catch((error: unknown) => {
      throw new Error(`Slack cannot be reached: ${messageOf(error)}`);
    });
  }
}

/** Messages quote the repository, which must not be able to mention a channel or disguise a link. */
function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

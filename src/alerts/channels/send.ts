import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../system/fault.ts";
import { redact, secretsPath } from "../../system/secrets.ts";
import { oneLine, printable } from "../../system/text.ts";
import { duration, SECOND } from "../../system/time.ts";
import { fit } from "./fit.ts";
import { post } from "./post.ts";
import { reasonIn, waitAskedIn } from "./reply.ts";
import { type Answer, BadVariable, type Notice, type Request, type Service, type Variables } from "./service.ts";
import { type Channel, serviceFor } from "./services.ts";

/** Well inside the 45 seconds after which the channel's script gives up on us. */
const SEND_LIMIT = 25 * SECOND;
const MAX_TRIES = 3;

export type Sent =
  | { outcome: "sent" }
  | { outcome: "permanent"; error: string }
  | { outcome: "unreachable"; error: string }
  /** `wait` is what the service asked for. */
  | { outcome: "passing"; error: string; wait?: number };

/**
 * Sends one message within `limit`. A thread may be gone, and some chats take no buttons, so a message that is refused
 * with either is sent to the usual place without them.
 */
export async function sendNotice(kind: Channel, notice: Notice, given: Variables, limit = SEND_LIMIT): Promise<Sent> {
  const started = performance.now();
  const sent = await sendThrough(serviceFor(kind, given, notice), notice, given, limit);
  const { conversation, thread, choices, ...bare } = notice;
  if (sent.outcome !== "permanent" || !(conversation || thread || choices)) return sent;
  return await sendThrough(serviceFor(kind, given), bare, given, limit - (performance.now() - started));
}

/** It tries again only when the service says when; the outbox does the rest. */
async function sendThrough(service: Service, notice: Notice, given: Variables, limit: number): Promise<Sent> {
  const file = secretsPath(notice.bot);
  const missing = service.secrets.find(({ name }) => !given[name]);
  if (missing) return { outcome: "permanent", error: `${missing.name} is not set. Add it to ${file}` };

  const clean = { ...notice, text: fit(printable(notice.text).trim() || "(empty message)", service.fits) };
  const deadline = performance.now() + limit;
  const left = () => deadline - performance.now();
  let variables = given;
  for (let tries = 1; ; tries++) {
    let request: Request;
    let answer: Answer;
    try {
      request = service.request(clean, variables);
      answer = await post(request, left());
    } catch (error) {
      if (error instanceof BadVariable)
        return { outcome: "permanent", error: `${error.message}. Correct it in ${file}` };
      const cause = left() < 10 ? `no answer within ${duration(limit)}` : (codeOf(error) ?? "the request failed");
      return { outcome: "unreachable", error: `Cannot reach ${service.title}: ${cause}` };
    }
    const sent = judge(service, request, answer, (text) => hidden(text, service, variables, request.url), file);
    if (sent.outcome === "sent" || tries === MAX_TRIES) return sent;
    const moved = service.moved?.(answer);
    if (moved) variables = { ...variables, ...moved };
    else if (sent.outcome === "passing" && sent.wait !== undefined && sent.wait + SECOND < left())
      await sleep(sent.wait);
    else return sent;
  }
}

function judge(service: Service, request: Request, answer: Answer, hide: (text: string) => string, file: string): Sent {
  const { status } = answer;
  const reason = reasonIn(answer);
  const said = `${service.title} answered ${status}${reason ? ` (${oneLine(hide(reason), 120)})` : ""}`;
  const check = `Check ${service.secrets.map(({ name }) => name).join(" and ")} in ${file}`;
  if (status < 300) {
    if (service.refuses?.(answer)) return { outcome: "permanent", error: `${said}. ${check}` };
    return service.confirms(answer, request)
      ? { outcome: "sent" }
      : { outcome: "passing", error: `${said}, but with no receipt. ${check}` };
  }
  if (status < 400) return { outcome: "permanent", error: `${said}, a redirect, which is never followed. ${check}` };
  if (status < 500 && ![408, 425, 429].includes(status)) return { outcome: "permanent", error: `${said}. ${check}` };
  const wait = waitAskedIn(answer, Date.now());
  return { outcome: "passing", error: wait ? `${said}, and asks for a wait of ${duration(wait)}` : said, wait };
}

/** A server may repeat any one part of the URL. */
function hidden(text: string, { secrets, optional = [] }: Service, variables: Variables, url: URL): string {
  const whole = [...secrets, ...optional].map(({ name }) => [name, variables[name] ?? ""] as const);
  const parts = [url.username, url.password, ...url.pathname.split("/"), ...url.searchParams.values()];
  return parts.reduce(
    (rest, part) => redact(rest, { values: { secret: part }, problems: [] }),
    redact(text, { values: Object.fromEntries(whole), problems: [] }),
  );
}

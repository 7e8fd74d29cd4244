import * as z from "zod/mini";
import {
  bearer,
  no,
  parseJson,
  post,
  SECOND,
  urlIn,
  type Variables,
  type Verdict,
  yes,
} from "../../../src/monitor-api.ts";
import { requestJson } from "../request.ts";
import { commandTopic } from "../services/ntfy.ts";
import { ReadFailure } from "../source.ts";

type Headers = Record<string, string>;

const badPriority = z.object({ code: z.literal(40007) });

/** Whoever may write to the command topic is the operator, so nobody else may, not even the bot. */
export async function checkNtfy(
  variables: Variables,
  signal: AbortSignal,
  operators?: readonly string[],
): Promise<Verdict> {
  const { url, topic } = commandTopic(variables);
  if (operators && !operators.includes(`ntfy:${topic}`)) {
    return no(
      `NTFY_COMMAND_URL has the topic ${topic}, and chat.operators has no "ntfy:${topic}"`,
      "Correct one of the two.",
    );
  }
  const headers = bearer(variables, "NTFY_TOKEN");
  await requireReadable(url, headers, signal);

  // One request at a time, since ntfy can mix up the logins of two that come from one address at once.
  if (await mayWrite(withoutLogin(url), {})) {
    const fix = `Use a server with access rules, and there run: ntfy access everyone ${topic} deny`;
    return no(`anyone can write to the ntfy topic ${topic}, and so command the bot`, fix);
  }
  if (await mayWrite(url, headers)) {
    const fix = `Give the bot an ntfy user of its own, and on the server run: ntfy access USER ${topic} read-only`;
    return no(`the bot's own login can write to the ntfy topic ${topic}, so the agent could pass for you`, fix);
  }
  const fault = variables.NTFY_BUTTON_URL ? await buttonFault(variables, signal) : undefined;
  return fault ?? yes(`the bot can read the ntfy topic ${topic}, and neither it nor the public can write there`);
}

/** A button is pressed with no login, so only its code guards it, and every reader of the alerts has that. */
async function buttonFault(variables: Variables, signal: AbortSignal): Promise<Verdict | undefined> {
  const buttons = withoutLogin(urlIn(variables, "NTFY_BUTTON_URL"));
  const alerts = withoutLogin(urlIn(variables, "NTFY_URL"));
  if (await isAllowed(requireReadable(alerts, {}, signal))) {
    const fix = "Close the topic of NTFY_URL to the public, or remove NTFY_BUTTON_URL.";
    return no("anyone can read the alerts on ntfy, and so press their buttons", fix);
  }
  const fix = "On the server, let everyone write to the topic of NTFY_BUTTON_URL, and the bot read it.";
  if (!(await mayWrite(buttons, {}))) return no("ntfy would refuse the press of a button", fix);
  const isRead = await isAllowed(requireReadable(buttons, bearer(variables, "NTFY_TOKEN"), signal));
  return isRead ? undefined : no("the bot cannot read the buttons' topic on ntfy", fix);
}

async function requireReadable(topic: URL, headers: Headers, signal: AbortSignal): Promise<void> {
  const url = new URL(topic);
  url.pathname = url.pathname.replace(/\/*$/, "/auth");
  await requestJson({ title: "ntfy", url, headers, signal }, z.object({ success: z.literal(true) }));
}

function isAllowed(request: Promise<void>): Promise<boolean> {
  return request.then(
    () => true,
    (error: unknown) => {
      if (error instanceof ReadFailure && error.kind === "refused") return false;
      throw error;
    },
  );
}

/** ntfy checks access first and the priority second, so this learns the answer and publishes nothing. */
async function mayWrite(url: URL, headers: Headers): Promise<boolean> {
  const answer = await post({ url, headers: { ...headers, priority: "invalid" }, body: "" }, 10 * SECOND).catch(
    () => undefined,
  );
  if (answer?.status === 401 || answer?.status === 403) return false;
  if (badPriority.safeParse(parseJson(answer?.body ?? "")).success) return true;
  throw new ReadFailure("passing", `ntfy did not say who may write: it answered ${answer?.status ?? "nothing"}`);
}

/** A URL can carry a password or a token too. */
const withoutLogin = ({ pathname, origin }: URL) => new URL(origin + pathname);

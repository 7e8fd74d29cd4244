import { fieldsOf } from "../reply.ts";
import { bearer, type Service, urlIn, type Variables } from "../service.ts";

const NTFY_PRIORITY: Record<string, string> = { alert: "high", reminder: "high", recovery: "low" };

const MOST_BUTTONS = 3;

/**
 * The app presses a button without its login, and every reader of the message sees what the button holds. So a button
 * has no token, and writes to a topic of its own, from which only answers to approvals are taken.
 */
function buttons(choices: readonly string[] | undefined, variables: Variables): Record<string, string> {
  if (!choices || !variables.NTFY_BUTTON_URL) return {};
  const { origin, pathname } = urlIn(variables, "NTFY_BUTTON_URL");
  const actions = choices
    .slice(0, MOST_BUTTONS)
    .map((choice) => ({ action: "http", label: choice, url: origin + pathname, body: choice, clear: true }));
  return { actions: JSON.stringify(actions) };
}

/** A reply goes to `NTFY_URL` like all else. In the topic that it answers, it would count as the operator's. */
export const ntfy: Service = {
  title: "ntfy",
  secrets: [{ name: "NTFY_URL", help: "the topic's URL, such as https://ntfy.sh/a-name-nobody-can-guess" }],
  optional: [{ name: "NTFY_TOKEN", help: "an access token, for a protected topic" }],
  fits: (text) => Buffer.byteLength(text) < 4096,
  request: ({ text, event, choices }, variables) => ({
    url: urlIn(variables, "NTFY_URL"),
    headers: {
      priority: NTFY_PRIORITY[event] ?? "default",
      ...bearer(variables, "NTFY_TOKEN"),
      ...buttons(choices, variables),
    },
    body: text,
  }),
  confirms: (answer) => fieldsOf(answer).id !== undefined,
  fallback: {
    config: `url = "$NTFY_URL"\nheader = "Priority: high"\n\${NTFY_TOKEN:+oauth2-bearer = $NTFY_TOKEN}`,
    body: "brief",
    receipts: [`*'"id"'*`],
  },
};

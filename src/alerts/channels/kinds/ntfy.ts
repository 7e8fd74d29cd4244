import { fieldsOf } from "../reply.ts";
import { bearer, type Service, urlIn } from "../service.ts";

const NTFY_PRIORITY: Record<string, string> = { alert: "high", reminder: "high", recovery: "low" };

export const ntfy: Service = {
  title: "ntfy",
  secrets: [{ name: "NTFY_URL", help: "the topic's URL, such as https://ntfy.sh/a-name-nobody-can-guess" }],
  optional: [{ name: "NTFY_TOKEN", help: "an access token, for a protected topic" }],
  fits: (text) => Buffer.byteLength(text) < 4096,
  request: ({ text, event }, variables) => ({
    url: urlIn(variables, "NTFY_URL"),
    headers: { priority: NTFY_PRIORITY[event] ?? "default", ...bearer(variables, "NTFY_TOKEN") },
    body: text,
  }),
  confirms: (answer) => fieldsOf(answer).id !== undefined,
  fallback: {
    config: `url = "$NTFY_URL"\nheader = "Priority: high"\n\${NTFY_TOKEN:+oauth2-bearer = $NTFY_TOKEN}`,
    body: "brief",
    receipts: [`*'"id"'*`],
  },
};

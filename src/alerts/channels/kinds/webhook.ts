import { bearer, JSON_TYPE, type Service, urlIn } from "../service.ts";

export const webhook: Service = {
  title: "the webhook",
  secrets: [{ name: "WEBHOOK_URL", help: "where to POST each message as JSON" }],
  optional: [{ name: "WEBHOOK_TOKEN", help: "sent as a bearer token" }],
  fits: (text) => Buffer.byteLength(text) <= 65_536,
  request: (notice, variables) => ({
    url: urlIn(variables, "WEBHOOK_URL"),
    headers: bearer(variables, "WEBHOOK_TOKEN"),
    body: notice,
  }),
  confirms: () => true,
  fallback: {
    config: `url = "$WEBHOOK_URL"\n${JSON_TYPE}\n\${WEBHOOK_TOKEN:+oauth2-bearer = $WEBHOOK_TOKEN}`,
    body: `printf '{"event":"%s","incident":"%s","cause":"%s","bot":"%s","host":"%s","text":"%s"}' \\
    "$OPSBOT_EVENT" "$OPSBOT_INCIDENT" "$OPSBOT_CAUSE" "$OPSBOT_NAME" "$(uname -n | json)" "$(brief | json)"`,
    receipts: ["*"],
  },
};

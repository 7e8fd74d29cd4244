import { fieldsOf } from "../reply.ts";
import { JSON_TYPE, type Service, urlIn } from "../service.ts";

const inert = (raw: string) => raw.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const slack: Service = {
  title: "Slack",
  secrets: [{ name: "SLACK_WEBHOOK_URL", help: "the URL of a Slack app's incoming webhook" }],
  fits: (text) => inert(text).length <= 4000,
  request({ text }, variables) {
    const body = { text: inert(text), mrkdwn: false, parse: "none" };
    return { url: urlIn(variables, "SLACK_WEBHOOK_URL"), body };
  },
  confirms(answer, { url }) {
    const said = answer.body.trim();
    // A workflow's URL answers with JSON, or with nothing.
    return (
      said === "ok" || fieldsOf(answer).ok === true || (said === "" && /\/(workflows|triggers)\//.test(url.pathname))
    );
  },
  fallback: {
    setup: "case $SLACK_WEBHOOK_URL in */workflows/* | */triggers/*) plain_receipt= ;; *) plain_receipt=ok ;; esac",
    config: `url = "$SLACK_WEBHOOK_URL"\n${JSON_TYPE}`,
    body: String.raw`printf '{"text":"%s","mrkdwn":false,"parse":"none"}' "$(brief | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' | json)"`,
    // curl prints the bodies of its earlier tries too.
    receipts: ["*ok", `*'"ok":true'*`, '"$plain_receipt"'],
  },
};

import { fieldsOf } from "../reply.ts";
import { apiRootInShell, apiUrl, bearer, JSON_TYPE, type Service, urlIn, type Variables } from "../service.ts";

const SLACK_API = "https://slack.com/api";

/** The Web API's errors that are Slack's own trouble. */
export const SLACK_PASSING_ERRORS = [
  "fatal_error",
  "internal_error",
  "rate_limited",
  "ratelimited",
  "request_timeout",
  "service_unavailable",
];

/** Where a method of the Web API is called, and how the bot signs in. */
export function slackApi(variables: Variables, method: string) {
  return { url: apiUrl(variables, "SLACK_API_URL", SLACK_API, method), headers: bearer(variables, "SLACK_BOT_TOKEN") };
}

const inert = (raw: string) => raw.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const fits = (text: string) => inert(text).length <= 4000;
const plain = (text: string) => ({ text: inert(text), mrkdwn: false, parse: "none" });
const INERT_BRIEF = String.raw`"$(brief | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' | json)"`;

const asBot: Service = {
  title: "Slack",
  secrets: [
    { name: "SLACK_BOT_TOKEN", help: "your Slack app's bot token, which begins with xoxb-" },
    { name: "SLACK_CHANNEL_ID", help: "the id of a channel that the app has joined" },
  ],
  optional: [{ name: "SLACK_API_URL", help: "the root of the Web API, if it is not Slack's own" }],
  fits,
  request: ({ text, conversation, thread }, variables) => ({
    ...slackApi(variables, "chat.postMessage"),
    body: {
      channel: conversation ?? variables.SLACK_CHANNEL_ID,
      thread_ts: thread,
      ...plain(text),
      unfurl_links: false,
      unfurl_media: false,
    },
  }),
  confirms: (answer) => fieldsOf(answer).ok === true,
  refuses(answer) {
    const { ok, error = "" } = fieldsOf(answer);
    return ok === false && !SLACK_PASSING_ERRORS.includes(error);
  },
  fallback: {
    config: `url = "${apiRootInShell("SLACK_API_URL", SLACK_API)}/chat.postMessage"\noauth2-bearer = $SLACK_BOT_TOKEN\n${JSON_TYPE}`,
    body: `printf '{"channel":"%s","text":"%s","mrkdwn":false,"parse":"none"}' "$SLACK_CHANNEL_ID" ${INERT_BRIEF}`,
    receipts: [`*'"ok":true'*`],
  },
};

export const slack: Service = {
  title: "Slack",
  secrets: [{ name: "SLACK_WEBHOOK_URL", help: "the URL of a Slack app's incoming webhook" }],
  fits,
  request: ({ text }, variables) => ({ url: urlIn(variables, "SLACK_WEBHOOK_URL"), body: plain(text) }),
  confirms(answer, { url }) {
    const said = answer.body.trim();
    // A workflow's URL answers with JSON, or with nothing.
    return (
      said === "ok" || fieldsOf(answer).ok === true || (said === "" && /\/(workflows|triggers)\//.test(url.pathname))
    );
  },
  asBot,
  fallback: {
    setup: "case $SLACK_WEBHOOK_URL in */workflows/* | */triggers/*) plain_receipt= ;; *) plain_receipt=ok ;; esac",
    config: `url = "$SLACK_WEBHOOK_URL"\n${JSON_TYPE}`,
    body: `printf '{"text":"%s","mrkdwn":false,"parse":"none"}' ${INERT_BRIEF}`,
    // curl prints the bodies of its earlier tries too.
    receipts: ["*ok", `*'"ok":true'*`, '"$plain_receipt"'],
  },
};
